package dev.offload.internal.recovery.placement;

import static java.util.Objects.requireNonNull;

import dev.offload.internal.recovery.Failure;
import dev.offload.internal.recovery.data.NeededCopies;
import dev.offload.internal.recovery.data.Residents;
import dev.offload.internal.recovery.state.PendingTask;
import dev.offload.internal.recovery.state.Rank;
import dev.offload.internal.recovery.state.RunClock;
import dev.offload.internal.recovery.tasks.TaskGraph;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Finds ranks for tasks that need residents or a device, or have a parent. It takes free ranks only, whose holdings are
 * known; only {@link WriterPipelining} queues such a task. A task goes where its data is, and waits for that rank about
 * as long as a move would take.
 */
public final class LocalityPlacement {
    /** How many of the oldest tasks are looked at. */
    private static final int WINDOW = 64;
    /** How many idle ranks are compared. */
    private static final int CANDIDATES = 16;

    private static final long MOVE_NANOS_PER_BYTE = 2;
    private static final Long NOT_YET = RunClock.NEVER;

    /**
     * A queue for each need of devices, so that tasks which wait for a device do not hide the others. With each task is
     * the time at which it first left a rank idle, to wait for the one that has its data.
     */
    private final Map<Integer, TreeMap<PendingTask, Long>> byDevices = new TreeMap<>();

    private final TaskGraph graph;
    private final Placement placement;
    private final Residents residents;
    private final RunClock clock;

    private boolean passedOverIdleRank;

    public LocalityPlacement(TaskGraph graph, Placement placement, Residents residents, RunClock clock) {
        this.graph = graph;
        this.placement = placement;
        this.residents = residents;
        this.clock = clock;
    }

    public void add(PendingTask task) {

        byDevices
                .computeIfAbsent(task.needs.devices(), devices -> new TreeMap<>(PendingTask.BY_PRIORITY))
                .put(task, NOT_YET);
    }

    public boolean isEmpty() {
        return byDevices.isEmpty();
    }

    /** Whether a task waits for a busy rank while another is idle, so that the time matters. */
    public boolean waitsForBusyRank() {
        return passedOverIdleRank && !isEmpty();
    }

    public long firstPriority() {
        long oldest = Long.MAX_VALUE;
        for (TreeMap<PendingTask, Long> queue : byDevices.values()) {
            oldest = Math.min(oldest, queue.firstKey().priority);
        }
        return oldest;
    }

    /** Fails the tasks for whose device no rank is left. */
    public void failHopeless(IntFunction<@Nullable String> lackOf) {
        for (int devices : List.copyOf(byDevices.keySet())) {
            String lack = devices == 0 ? null : lackOf.apply(devices);
            if (lack != null) {
                for (PendingTask task :
                        requireNonNull(byDevices.remove(devices)).keySet()) {
                    if (!task.isSettled()) {
                        graph.fail(task, new Failure.NoDevice(lack));
                    }
                }
            }
        }
    }

    public void dispatch() {
        passedOverIdleRank = false;
        boolean progressed = true;
        while (progressed && placement.hasFreeRank()) {
            List<PendingTask> window = window();
            // Tasks that need no move come first, or one that does would take their rank.
            progressed = offer(window, false) || offer(window, true);
        }
    }

    private List<PendingTask> window() {
        List<PendingTask> window = new ArrayList<>();
        for (TreeMap<PendingTask, Long> queue : byDevices.values()) {
            Iterator<PendingTask> tasks = queue.keySet().iterator();
            for (int i = 0; i < WINDOW && tasks.hasNext(); i++) {
                window.add(tasks.next());
            }
        }
        if (byDevices.size() > 1) {
            window.sort(PendingTask.BY_PRIORITY);
        }
        return window;
    }

    /** Returns whether any task left its queue. */
    private boolean offer(List<PendingTask> window, boolean mayMove) {
        boolean progressed = false;
        for (int i = 0; i < window.size() && placement.hasFreeRank(); i++) {
            PendingTask task = window.get(i);
            if (task.isSettled()
                    || failIfInputIsLost(task)
                    || !residents.inputs.prepare(task)
                    || place(task, mayMove)) {
                remove(task);
                progressed = true;
            }
        }
        return progressed;
    }

    private boolean failIfInputIsLost(PendingTask task) {
        Failure failure = residents.inputs.failureOf(task);
        if (failure != null) {
            graph.fail(task, failure);
        }
        return failure != null;
    }

    private boolean place(PendingTask task, boolean mayMove) {
        NeededCopies needed = residents.inputs.copiesNeededBy(task);
        List<Rank> candidates = placement.freeRanksFor(task, CANDIDATES);
        long fewestMissing = Long.MAX_VALUE;
        for (Rank holder : needed.holders()) {
            if (placement.suits(holder, task)) {
                fewestMissing = Math.min(fewestMissing, needed.bytesMissingOn(holder));
                if (holder.isIdle()) {
                    candidates.add(holder);
                }
            }
        }
        Rank rank = candidates.stream()
                .min(Comparator.<Rank>comparingLong(needed::bytesMissingOn).thenComparingLong(residents::bytesOn))
                .orElse(null);
        if (rank == null) {
            return false;
        }
        long extraBytes = needed.bytesMissingOn(rank) - fewestMissing;
        if (extraBytes > 0 && !(mayMove && hasWaitedFor(task, extraBytes))) {
            return false;
        }
        if (residents.inputs.prepareFor(task, rank)) {
            placement.dispatch(task, rank, residents.inputs::grant);
        } else {
            task.reserve(rank);
        }
        return true;
    }

    private boolean hasWaitedFor(PendingTask task, long bytes) {
        long sinceNanos = requireNonNull(byDevices.get(task.needs.devices())).merge(task, clock.nowNanos(), Math::min);
        // Once its data has been fetched for it, it waits no longer for the rank that had it.
        boolean enough = task.hasHadReservation()
                || clock.nowNanos() - sinceNanos >= Recalls.STALL_NANOS + bytes * MOVE_NANOS_PER_BYTE;
        passedOverIdleRank |= !enough;
        return enough;
    }

    private void remove(PendingTask task) {
        TreeMap<PendingTask, Long> queue = byDevices.get(task.needs.devices());
        if (queue != null && queue.remove(task) != null && queue.isEmpty()) {
            byDevices.remove(task.needs.devices());
        }
    }
}
