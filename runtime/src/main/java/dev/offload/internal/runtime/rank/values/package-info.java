/**
 * A rank's side of large values: its way to the node's store, and the buffers through which an attempt reads and writes
 * them in place. Each class says which threads may use it.
 */
package dev.offload.internal.runtime.rank.values;
