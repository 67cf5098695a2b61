/** The nodes of a run, from a host list or a scheduler's job, and how mpiexec reaches those of a job. */
package dev.offload.internal.common.nodes;
