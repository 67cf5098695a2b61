/**
 * The command lines and the environment in which Open MPI survives faults, alone and inside a Slurm job. The
 * supervisor's thread uses it. Only the Slurm step that reports signals has a thread of its own.
 */
package dev.offload.internal.launcher.mpiexec;
