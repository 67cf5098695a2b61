package dev.offload.internal.runtime.rank.readonly;

import dev.offload.internal.common.concurrent.Waits;
import dev.offload.internal.runtime.codec.Codec;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Checks the {@code @In} values of one attempt. A shared value outlives the attempt, and keeps its digest. An own one is thrown
 * away with it, so a change that is missed there harms no other task.
 */
public final class ReadCheck {
    private record Shared(Watch watch, @Nullable String parameter, Runnable discard) {}

    private record Own(Watch watch, String parameter) {}

    private final List<Shared> shared = new ArrayList<>(2);
    private final List<Own> own = new ArrayList<>(0);
    private final CheckBudget budget;
    private final boolean everyCall;
    private final Codec codec;
    private final Consumer<String> stopRun;
    private @Nullable String complaint;
    private long startNanos;
    private boolean running;

    public ReadCheck(CheckBudget budget, boolean everyCall, Codec codec, Consumer<String> stopRun) {
        this.budget = budget;
        this.everyCall = everyCall;
        this.codec = codec;
        this.stopRun = stopRun;
    }

    /** Why the run cannot go on when a change is found that calls of these methods may have made or seen. */
    public static String reasonToStop(Collection<String> methods) {
        return "a task has changed a value that it takes as @In, and calls that were not checked may have seen the"
                + " change: those of " + String.join(", ", methods) + ". Their results may be wrong.";
    }

    /**
     * Watches a value that other attempts read too, if it has a digest or may get one.
     *
     * @param parameter null for a resident
     * @param hasTravelled whether it came from a store or went to one, which has cost much more than a digest does
     * @param discard makes sure that nobody gets the value again, and stops the run if unchecked calls have had it
     */
    public void addShared(Watch watch, @Nullable String parameter, boolean hasTravelled, Runnable discard) {
        if (!watch.isArmed() && (everyCall || hasTravelled)) {
            watch.digest(codec);
        } else if (!watch.isArmed() && !arm(watch, true)) {
            watch.onLentUnwatched();
            return;
        }
        shared.add(new Shared(watch, parameter, discard));
    }

    public void addOwn(String parameter, ToLongFunction<Codec> digests) {
        Watch watch = new Watch(digests);
        if (arm(watch, false)) {
            watch.onLent();
            own.add(new Own(watch, parameter));
        }
    }

    /** Comes just before the task's code. */
    public void begin() {
        shared.forEach(value -> value.watch.onLent());
        running = true;
        startNanos = Waits.nanoTime();
    }

    /** Comes while the attempt still has its device. */
    public void compareOwn() {
        for (Own value : own) {
            if (!value.watch.isIntact(codec)) {
                complaint = complaintAbout(value.parameter);
            }
            startNanos += value.watch.costNanos();
        }
    }

    /** Comes when the device is idle, however the attempt has ended. Returns what the task did wrong, or null. */
    public @Nullable String end() {
        if (!running) {
            return null;
        }
        running = false;
        budget.onCall(Waits.nanoTime() - startNanos);
        for (Shared value : shared) {
            Watch watch = value.watch;
            watch.onReturned();
            if (!everyCall && !watch.isKnownToHaveChanged() && !budget.takeComparison(watch.costNanos())) {
                watch.onUnchecked(budget.method);
            } else if (!watch.isIntact(codec)) {
                onChanged(value);
            }
        }
        if (complaint != null && budget.hasReadUnwatched()) {
            stopRun.accept(reasonToStop(List.of(budget.method)));
        }
        if (!shared.isEmpty() || !own.isEmpty()) {
            budget.onChecked(complaint != null);
        }
        return complaint;
    }

    private void onChanged(Shared value) {
        if (!value.watch.uncheckedMethods().isEmpty()) {
            value.watch.onUnchecked(budget.method);
        }
        value.discard.run();
        complaint = complaintAbout(value.parameter);
    }

    private static String complaintAbout(@Nullable String parameter) {
        return parameter == null
                ? "the task changed a resident that it takes as @In. Mark it @InOut."
                : "the task changed '" + parameter + "', which it takes as @In. Remove @In to get a copy of your own.";
    }

    private boolean arm(Watch watch, boolean isShared) {
        if (!everyCall && !budget.mayWatch(isShared)) {
            return false;
        }
        watch.digest(codec);
        budget.onWatched(isShared, watch.costNanos());
        return true;
    }
}
