/** Rebuilds the JDK's collections in their sender's order. Its objects belong to the codec that made them. */
package dev.offload.internal.runtime.codec.collections;
