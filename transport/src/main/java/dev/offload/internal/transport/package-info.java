/**
 * What the runtime needs of a transport: a {@code RankStarter}, a {@code RankLinker}, and MPI for the program's own
 * calls. These are interfaces and immutable values, and each says which thread may call it.
 */
package dev.offload.internal.transport;
