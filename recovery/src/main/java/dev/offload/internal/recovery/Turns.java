package dev.offload.internal.recovery;

/** Decides which kind of task gets a free rank: the one whose first task is deepest, and then oldest. */
final class Turns {
    private final Placement placement;
    private final Matchmaker matchmaker;
    private final GangQueue gangQueue;

    Turns(Placement placement, Matchmaker matchmaker, GangQueue gangQueue) {
        this.placement = placement;
        this.matchmaker = matchmaker;
        this.gangQueue = gangQueue;
    }

    boolean workWaits() {
        return placement.hasReadyTask() || !matchmaker.isEmpty() || !gangQueue.isEmpty();
    }

    void dispatchAll() {
        if (placement.isHalted()) {
            return;
        }
        while (placement.hasNeedyTask() || !matchmaker.isEmpty() || !gangQueue.isEmpty()) {
            dispatchNeedy();
            if (!placement.hasNeedyTask()) {
                break;
            }
        }
        // Tasks with needs wait for ranks that are free, so later tasks must not keep them all busy.
        placement.dispatchPlain(Long.MAX_VALUE, matchmaker.isEmpty() && gangQueue.isEmpty());
    }

    private void dispatchNeedy() {
        while (placement.hasNeedyTask()) {
            TaskNode task = placement.takeNeedyTask();
            if (task.needs.gang() == null) {
                matchmaker.add(task);
            } else {
                gangQueue.add(task);
            }
        }
        placement.dispatchPlain(Math.min(matchmaker.firstPriority(), gangQueue.firstPriority()), true);
        if (gangQueue.firstPriority() < matchmaker.firstPriority()) {
            gangQueue.assemble();
        }
        matchmaker.dispatch();
        gangQueue.assemble();
    }
}
