/** Writes and reads a graph of objects, each in the form of its class. Its objects belong to one codec. */
package dev.offload.internal.runtime.codec.graph;
