/** Blocks in a store's two files, and the copies into and out of them. A writer or a reader has one thread; files are shared. */
package dev.offload.internal.values.blocks;
