package dev.offload.internal.scheduler;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** Running jobs in order, in an array: policies read them all far more often than one is added or removed. */
final class SortedJobs {
    private final List<RunningJob> jobs = new ArrayList<>();
    private final Comparator<RunningJob> order;

    SortedJobs(Comparator<RunningJob> order) {
        this.order = order.thenComparingLong(running -> running.job().id());
    }

    void add(RunningJob job) {
        jobs.add(-Collections.binarySearch(jobs, job, order) - 1, job);
    }

    /** Call before changing what the job is sorted by. */
    void remove(RunningJob job) {
        jobs.remove(Collections.binarySearch(jobs, job, order));
    }

    List<RunningJob> view() {
        return Collections.unmodifiableList(jobs);
    }
}
