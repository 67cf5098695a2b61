/**
 * Ranks that are threads of the host's JVM, for the IDE and unit tests. The state belongs to the host's loop, and each
 * rank's thread reaches it through a queue.
 */
package dev.offload.internal.runtime.threads;
