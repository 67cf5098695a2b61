/**
 * All that Offload asks of MPI. No other package uses the bindings, and runs with in-process ranks never load this
 * one. In a host, the state belongs to the one {@code MpiThread}. In a rank, it belongs to whichever thread holds the
 * {@code MirrorLock}. docs/internals/open-mpi.md gives the reason for each rule that is kept here.
 */
package dev.offload.internal.transport.mpi;
