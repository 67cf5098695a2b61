/**
 * The messages between a host and a rank, and their bytes. Both ends are of one build, so nothing here is a stored
 * format. Messages are immutable, and a reader or a header belongs to the thread that made it.
 *
 * <p>Each of the four directions is one interface, so that the compiler finds a message that is not handled: {@code
 * MessagesToRank} and {@code ReportsToHost} in the rings, {@code SignalsToRank} and {@code SignalsToHost} on the lifeline.
 */
package dev.offload.internal.runtime.protocol;
