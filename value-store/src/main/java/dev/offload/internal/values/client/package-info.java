/** A client's side of writing and reading. The store only hands out blocks: all copies run on the caller's thread. */
package dev.offload.internal.values.client;
