package dev.offload.internal.scheduler.policy;

import dev.offload.internal.scheduler.Job;
import dev.offload.internal.scheduler.Machine;

/** At which sizes a job may start. */
public enum Submission {
    /** At the size that it asks for. */
    RIGID,
    /** Anywhere in its range. */
    MOLDABLE;

    int leastSlots(Job job, Machine machine) {
        return this == RIGID ? job.slots() : machine.inWholeNodes(job.sizes().min());
    }

    int mostSlots(Job job) {
        return this == RIGID ? job.slots() : job.sizes().max();
    }
}
