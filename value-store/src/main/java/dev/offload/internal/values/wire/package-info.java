/** What a store and its callers send each other. A connection has at most one thread that reads and one that writes. */
package dev.offload.internal.values.wire;
