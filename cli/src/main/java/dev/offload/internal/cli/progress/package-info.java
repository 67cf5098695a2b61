/**
 * The progress line of a run. A thread of its own ticks it, and shares the synchronized Screen with the threads that
 * print the program's output.
 */
package dev.offload.internal.cli.progress;
