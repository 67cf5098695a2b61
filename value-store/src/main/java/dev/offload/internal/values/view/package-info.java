/** Buffers over a store's blocks that can be taken back. This alone uses native calls. A mapping has one thread at a time. */
package dev.offload.internal.values.view;
