package dev.offload.internal.scheduler.policy;

import dev.offload.internal.scheduler.Cluster;
import dev.offload.internal.scheduler.RunningJob;
import java.util.List;

/** The highest penalty at which a running job may still become a mate. */
public interface CutOff {
    /** The running jobs' mean predicted slowdown. */
    CutOff DYNAMIC = cluster -> {
        List<RunningJob> running = cluster.runningBySize();
        double sum = 0;
        int count = 0;
        for (int i = 0, size = running.size(); i < size; i++) {
            RunningJob job = running.get(i);
            if (job.job().hasEstimate()) {
                sum += Mate.predictedSlowdown(job, 0);
                count++;
            }
        }
        return count == 0 ? 0 : sum / count;
    };

    static CutOff constant(double penalty) {
        return cluster -> penalty;
    }

    double of(Cluster cluster);
}
