package dev.offload.internal.recovery;

/** Decides which kind of task gets a free rank: the one whose first task is deepest, and then oldest. */
final class Turns {
    private final Placement placement;
    private final Matchmaker matchmaker;
    private final GangQueue gangQueue;
    private final Followers followers;

    Turns(Placement placement, Matchmaker matchmaker, GangQueue gangQueue, Followers followers) {
        this.placement = placement;
        this.matchmaker = matchmaker;
        this.gangQueue = gangQueue;
        this.followers = followers;
    }

    boolean workWaits() {
        return placement.hasReadyTask() || !matchmaker.isEmpty() || !gangQueue.isEmpty();
    }

    void dispatchAll() {
        if (placement.isHalted()) {
            return;
        }
        if (!matchmaker.isEmpty() || !gangQueue.isEmpty()) {
            dispatchNeedy();
        }
        while (placement.hasNeedyTask()) {
            dispatchNeedy();
        }
        // Tasks with needs wait for ranks that are free, so later tasks must not keep them all busy.
        placement.dispatchPlain(Long.MAX_VALUE, matchmaker.isEmpty() && gangQueue.isEmpty());
        for (TaskNode task = placement.takePossibleFollower(); task != null; task = placement.takePossibleFollower()) {
            if (!workWaits()) {
                followers.offer(task);
            }
        }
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
