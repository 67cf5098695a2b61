/** The nodes of a run, from a host list or a Slurm job. All is immutable. */
package dev.offload.internal.common.nodes;
