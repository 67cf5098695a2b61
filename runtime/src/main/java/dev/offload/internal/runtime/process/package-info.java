/**
 * The host's side of ranks that are processes: their lifelines, and the watchdog. The state belongs to the host's
 * loop, and the transport's thread reaches it through a queue.
 */
package dev.offload.internal.runtime.process;
