/**
 * What the users of a node's store see: {@code ValueStore} for those who write and read values, and {@code Stores} for
 * the host's loop. Each type says which threads may use it.
 */
package dev.offload.internal.values;
