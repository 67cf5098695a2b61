/** Encoded bytes, and the buffers that write and read them. A payload is immutable; a buffer belongs to its codec. */
package dev.offload.internal.runtime.codec.bytes;
