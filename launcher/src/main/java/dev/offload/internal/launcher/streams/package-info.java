/**
 * Carries the program's standard streams across launches: it keeps lines whole, leaves out what a later launch prints
 * again, and replays the input. The supervisor's thread begins and ends each launch, and each pipe is copied by a
 * thread of its own.
 */
package dev.offload.internal.launcher.streams;
