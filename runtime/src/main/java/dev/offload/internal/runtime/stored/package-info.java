/**
 * Joins the codec to a node's store, for ranks and for the host's callers: which values are large, how they are written
 * and read, and how messages and records name them. Each class is immutable, or belongs to the thread of its codec.
 */
package dev.offload.internal.runtime.stored;
