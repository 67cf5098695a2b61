package dev.offload.internal.scheduler.simulation;

import dev.offload.internal.scheduler.Job;

/**
 * A job, and what no policy may know of it.
 *
 * @param number what its trace calls it
 * @param runSeconds how long it really runs at the size that it asks for
 */
public record SimulatedJob(Job job, long number, double runSeconds) {}
