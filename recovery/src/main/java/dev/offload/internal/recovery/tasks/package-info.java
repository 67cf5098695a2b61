/**
 * When a task is ready, when it settles, and whether a failed attempt is followed by another. The host's loop owns it.
 */
package dev.offload.internal.recovery.tasks;
