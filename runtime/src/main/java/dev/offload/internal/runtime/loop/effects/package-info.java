/**
 * Turns the program's commands into events for the coordinator, and its effects into records and actions. It has the
 * calls and the bytes that the coordinator knows only by number. The host's loop owns all of it.
 */
package dev.offload.internal.runtime.loop.effects;
