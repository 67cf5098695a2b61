package dev.offload.internal.recovery;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Finds ranks for tasks that need residents or a device, or have a parent. It takes free ranks only, whose holdings are
 * known; only {@link Followers} queues such a task. A task goes where its data is, and waits for that rank about as
 * long as a move would take.
 */
final class Matchmaker {
    /** How many of the oldest tasks are looked at. */
    private static final int WINDOW = 64;
    /** How many idle ranks are compared. */
    private static final int CANDIDATES = 16;

    private static final long MOVE_NANOS_PER_BYTE = 2;

    /** A queue for each need of devices, so that tasks which wait for a device do not hide the others. */
    private final Map<Integer, TreeSet<TaskNode>> byDevices = new TreeMap<>();

    private final Placement placement;
    private final Residents residents;
    private final RunClock clock;
    private final BiConsumer<TaskNode, Failure> fail;
    private boolean patient;

    Matchmaker(Placement placement, Residents residents, RunClock clock, BiConsumer<TaskNode, Failure> fail) {
        this.placement = placement;
        this.residents = residents;
        this.clock = clock;
        this.fail = fail;
    }

    void add(TaskNode task) {
        task.passedOverAtNanos = Attempt.NEVER;
        byDevices
                .computeIfAbsent(task.needs.devices(), devices -> new TreeSet<>(TaskNode.BY_PRIORITY))
                .add(task);
    }

    boolean isEmpty() {
        return byDevices.isEmpty();
    }

    /** Whether a task waits for a busy rank while another is idle, so that the time matters. */
    boolean isPatient() {
        return patient && !isEmpty();
    }

    long firstPriority() {
        long oldest = Long.MAX_VALUE;
        for (TreeSet<TaskNode> queue : byDevices.values()) {
            oldest = Math.min(oldest, queue.first().priority);
        }
        return oldest;
    }

    /** Fails the tasks for whose device no rank is left. */
    void failHopeless(IntFunction<@Nullable String> lackOf) {
        for (int devices : List.copyOf(byDevices.keySet())) {
            String lack = devices == 0 ? null : lackOf.apply(devices);
            if (lack != null) {
                for (TaskNode task : requireNonNull(byDevices.remove(devices))) {
                    if (!task.settled) {
                        fail.accept(task, new Failure.NoDevice(lack));
                    }
                }
            }
        }
    }

    void dispatch() {
        patient = false;
        boolean progressed = true;
        while (progressed && placement.hasFreeRank()) {
            List<TaskNode> window = window();
            // Tasks that need no move come first, or one that does would take their rank.
            progressed = offer(window, false) || offer(window, true);
        }
    }

    private List<TaskNode> window() {
        List<TaskNode> window = new ArrayList<>();
        for (TreeSet<TaskNode> queue : byDevices.values()) {
            Iterator<TaskNode> tasks = queue.iterator();
            for (int i = 0; i < WINDOW && tasks.hasNext(); i++) {
                window.add(tasks.next());
            }
        }
        if (byDevices.size() > 1) {
            window.sort(TaskNode.BY_PRIORITY);
        }
        return window;
    }

    /** Returns whether any task left its queue. */
    private boolean offer(List<TaskNode> window, boolean mayMove) {
        boolean progressed = false;
        for (int i = 0; i < window.size() && placement.hasFreeRank(); i++) {
            TaskNode task = window.get(i);
            if (task.settled || failIfSpoiled(task) || !residents.prepare(task) || place(task, mayMove)) {
                remove(task);
                progressed = true;
            }
        }
        return progressed;
    }

    private boolean failIfSpoiled(TaskNode task) {
        Payload spoiler = residents.spoilerOf(task);
        if (spoiler != null) {
            fail.accept(task, new Failure.ResidentLost(spoiler));
        }
        return spoiler != null;
    }

    private boolean place(TaskNode task, boolean mayMove) {
        List<Version> needed = residents.copiesNeededBy(task);
        List<Rank> candidates = placement.freeRanksFor(task, CANDIDATES);
        long fewestMissing = Long.MAX_VALUE;
        for (Version version : needed) {
            for (Rank holder : version.holders) {
                if (placement.suits(holder, task)) {
                    fewestMissing = Math.min(fewestMissing, missingBytes(needed, holder));
                    if (holder.isIdle()) {
                        candidates.add(holder);
                    }
                }
            }
        }
        Rank rank = candidates.stream()
                .min(Comparator.<Rank>comparingLong(idle -> missingBytes(needed, idle))
                        .thenComparingLong(idle -> idle.holdings.bytes()))
                .orElse(null);
        if (rank == null) {
            return false;
        }
        long extraBytes = missingBytes(needed, rank) - fewestMissing;
        if (extraBytes > 0 && !(mayMove && hasWaitedFor(task, extraBytes))) {
            return false;
        }
        if (residents.prepareFor(task, rank)) {
            placement.dispatch(task, rank, residents::grant);
        } else {
            placement.reserve(rank, task);
        }
        return true;
    }

    private boolean hasWaitedFor(TaskNode task, long bytes) {
        task.passedOverAtNanos = Math.min(task.passedOverAtNanos, clock.nowNanos());
        boolean enough = task.hasFetched
                || clock.nowNanos() - task.passedOverAtNanos >= Placement.STALL_NANOS + bytes * MOVE_NANOS_PER_BYTE;
        patient |= !enough;
        return enough;
    }

    private void remove(TaskNode task) {
        TreeSet<TaskNode> queue = byDevices.get(task.needs.devices());
        if (queue != null && queue.remove(task) && queue.isEmpty()) {
            byDevices.remove(task.needs.devices());
        }
    }

    private static long missingBytes(List<Version> needed, Rank rank) {
        long missing = 0;
        for (Version version : needed) {
            missing += version.isOn(rank) ? 0 : 1 + version.bytes;
        }
        return missing;
    }
}
