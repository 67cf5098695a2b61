package dev.offload.internal.scheduler.policy;

import dev.offload.internal.scheduler.Cluster;
import dev.offload.internal.scheduler.Decision;
import dev.offload.internal.scheduler.Job;
import dev.offload.internal.scheduler.Policy;
import java.util.List;

/** First come, first served: no job passes another. */
public final class Fcfs implements Policy {
    @Override
    public List<Decision> decide(Cluster cluster, double nowSeconds) {
        if (cluster.waiting().isEmpty()) {
            return List.of();
        }
        Job head = cluster.waiting().iterator().next();
        return head.slots() <= cluster.freeSlots() ? List.of(new Decision.Start(head.id(), head.slots())) : List.of();
    }
}
