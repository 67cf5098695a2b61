package dev.offload.internal.scheduler.policy;

import dev.offload.internal.scheduler.Cluster;
import dev.offload.internal.scheduler.Decision;
import dev.offload.internal.scheduler.Job;
import dev.offload.internal.scheduler.Policy;
import java.util.Iterator;
import java.util.List;

/** EASY backfill: the head of the queue has a reservation, and a later job starts if it does not delay that. */
public final class EasyBackfill implements Policy {
    private final Submission submission;

    public EasyBackfill() {
        this(Submission.RIGID);
    }

    EasyBackfill(Submission submission) {
        this.submission = submission;
    }

    @Override
    public List<Decision> decide(Cluster cluster, double nowSeconds) {
        int free = cluster.freeSlots();
        Iterator<Job> queue = cluster.waiting().iterator();
        if (free == 0 || !queue.hasNext()) {
            return List.of();
        }
        Job head = queue.next();
        int headSlots = submission.leastSlots(head, cluster.machine());
        if (headSlots <= free) {
            return start(head, Math.min(free, submission.mostSlots(head)));
        }
        Reservation reservation = null;
        while (queue.hasNext()) {
            Job job = queue.next();
            int least = submission.leastSlots(job, cluster.machine());
            if (least > free) {
                continue;
            }
            if (reservation == null) {
                reservation = new Reservation(cluster, nowSeconds, headSlots, head.estimateSecondsOn(headSlots));
            }
            int most = Math.min(free, submission.mostSlots(job));
            if (reservation.comesAfter(nowSeconds + job.estimateSecondsOn(most))) {
                return start(job, most);
            }
            if (least <= reservation.spareSlots()) {
                return start(job, Math.min(most, reservation.spareSlots()));
            }
        }
        return List.of();
    }

    private static List<Decision> start(Job job, int slots) {
        return List.of(new Decision.Start(job.id(), slots));
    }
}
