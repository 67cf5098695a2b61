/**
 * All that Offload asks of MPI. No other package uses the bindings, and runs with in-process ranks never load this one.
 * docs/mpi.md gives the reason for each rule that is kept here.
 */
package dev.offload.internal.runtime.mpi;
