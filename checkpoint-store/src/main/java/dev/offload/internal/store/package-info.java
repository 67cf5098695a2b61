/**
 * A journal, its blobs and the stored copies as one store, in a folder or in memory. It knows bytes, not tasks. Any
 * thread may read a store; an open journal belongs to the thread that appends to it.
 */
package dev.offload.internal.store;
