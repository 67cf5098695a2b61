/**
 * Values that are too large for a frame, each in a checksummed file: numbered blobs, which go with their segment, and
 * named ones, which stay. Any thread may use them, each name one at a time.
 */
package dev.offload.internal.store.objects;
