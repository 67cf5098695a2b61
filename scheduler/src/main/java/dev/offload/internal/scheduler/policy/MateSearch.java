package dev.offload.internal.scheduler.policy;

import dev.offload.internal.scheduler.Cluster;
import dev.offload.internal.scheduler.Job;
import dev.offload.internal.scheduler.RunningJob;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Finds mates for waiting jobs at one moment. Most waiting jobs have none, so the mates are grouped by size, and a
 * bound for each size of guest rules those jobs out without a look at any mate.
 */
final class MateSearch {
    private static final class Group {
        final int slots;
        final int lentSlots;
        final List<Mate> mates = new ArrayList<>();
        double longestGuestSeconds;

        Group(int slots, int lentSlots) {
            this.slots = slots;
            this.lentSlots = lentSlots;
        }
    }

    /** The groups from which to take one mate each, and the longest guest that they might host. */
    private record Combination(List<Group> groups, double longestGuestSeconds) {}

    private final List<Group> groups = new ArrayList<>();
    private final Map<Integer, List<Combination>> combinationsBySize = new HashMap<>();
    private final double cutOff;
    private double longestGuestSeconds;

    MateSearch(Cluster cluster, double nowSeconds, double share, double cutOff) {
        this.cutOff = cutOff;
        List<RunningJob> bySize = cluster.runningBySize();
        Group group = null;
        for (int i = 0, count = bySize.size(); i < count; i++) {
            RunningJob running = bySize.get(i);
            Job job = running.job();
            if (running.slots() != job.slots() || !running.isResizable() || !job.hasEstimate()) {
                continue;
            }
            if (group == null || group.slots != job.slots()) {
                group = new Group(job.slots(), cluster.machine().shareOf(job.slots(), share));
                groups.add(group);
            }
            if (group.lentSlots > 0 && job.sizes().contains(job.slots() - group.lentSlots)) {
                Mate mate = new Mate(running, group.lentSlots, nowSeconds);
                group.mates.add(mate);
                group.longestGuestSeconds = Math.max(group.longestGuestSeconds, mate.longestGuestSeconds(cutOff));
                longestGuestSeconds = Math.max(longestGuestSeconds, group.longestGuestSeconds);
            }
        }
    }

    /** False only if {@link #bestFor} would find nothing. */
    boolean mayHost(Job guest) {
        if (guest.estimateSeconds() > longestGuestSeconds) {
            return false;
        }
        List<Combination> combinations = combinationsOf(guest.slots());
        return !combinations.isEmpty()
                && guest.estimateSeconds() <= combinations.get(0).longestGuestSeconds();
    }

    /**
     * The one or two mates of the guest's size in all that have the least sum of penalties, or none.
     *
     * @param beforeSeconds the guest's run on their shares must be shorter than this
     */
    List<Mate> bestFor(Job guest, double beforeSeconds) {
        List<Mate> best = List.of();
        double leastPenalty = Double.POSITIVE_INFINITY;
        for (Combination combination : combinationsOf(guest.slots())) {
            if (guest.estimateSeconds() > combination.longestGuestSeconds()) {
                break;
            }
            List<Mate> mates = cheapest(combination, guest);
            double penalty =
                    mates.stream().mapToDouble(mate -> mate.penalty(guest)).sum();
            if (penalty < leastPenalty
                    && mates.stream().mapToInt(Mate::lentSlots).sum()
                            >= guest.sizes().min()
                    && mates.stream().allMatch(mate -> guest.estimateSeconds() / mate.share() < beforeSeconds)) {
                best = mates;
                leastPenalty = penalty;
            }
        }
        return best;
    }

    private List<Mate> cheapest(Combination combination, Job guest) {
        List<Mate> chosen = new ArrayList<>();
        for (Group group : combination.groups()) {
            Mate cheapest = null;
            for (Mate mate : group.mates) {
                if (mate.canHost(guest, cutOff)
                        && (cheapest == null || mate.penalty(guest) < cheapest.penalty(guest))
                        && !chosen.contains(mate)) {
                    cheapest = mate;
                }
            }
            if (cheapest == null) {
                return List.of();
            }
            chosen.add(cheapest);
        }
        return chosen;
    }

    /** The one that might host the longest guest comes first. */
    private List<Combination> combinationsOf(int slots) {
        return combinationsBySize.computeIfAbsent(slots, this::combine);
    }

    private List<Combination> combine(int slots) {
        List<Combination> found = new ArrayList<>();
        int high = groups.size() - 1;
        for (int low = 0; low <= high; ) {
            Group small = groups.get(low);
            Group large = groups.get(high);
            if (large.slots == slots) {
                found.add(new Combination(List.of(large), large.longestGuestSeconds));
            }
            if (small.slots + large.slots == slots && (low < high || small.mates.size() > 1)) {
                double longest = Math.min(small.longestGuestSeconds, large.longestGuestSeconds);
                found.add(new Combination(List.of(small, large), longest));
            }
            if (small.slots + large.slots > slots) {
                high--;
            } else {
                low++;
            }
        }
        found.sort((one, other) -> Double.compare(other.longestGuestSeconds(), one.longestGuestSeconds()));
        return found;
    }
}
