package dev.offload.internal.runtime.loop.values;

import dev.offload.internal.runtime.data.DataJobs;
import dev.offload.internal.runtime.data.DataThread;
import dev.offload.internal.runtime.data.GarbageCollector;
import dev.offload.internal.runtime.data.HostStorage;
import dev.offload.internal.runtime.submission.Call;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds out which large results the program can no longer ask for. A heap that holds no values may not be collected for
 * hours, so it asks for collections too: when the stores have grown, and now and then.
 */
public final class HandleWatch {
    private static final long LEAST_GROWTH_BYTES = 16 << 20;
    /** Less than the coordinator waits before it writes what is only held. */
    private static final long LEAST_PAUSE_NANOS = 1_000_000_000;

    private static final int MOST_DOUBLINGS = 6;
    private static final int TIMES_ITS_COST_BETWEEN = 20;

    /** While the stores grow fast, their new pages cost more than short collections that come more often. */
    private static final int TIMES_ITS_COST_IN_FAST_GROWTH = 4;

    private static final long FAST_GROWTH_BYTES = 64 << 20;
    private static final long SHORT_COLLECTION_NANOS = 100_000_000;

    private static final class Watch extends WeakReference<Object> {
        final Runnable onUnreachable;
        final @Nullable Call call;

        Watch(Object target, @Nullable Call call, Runnable onUnreachable, ReferenceQueue<Object> queue) {
            super(target, queue);
            this.call = call;
            this.onUnreachable = onUnreachable;
        }
    }

    private final ReferenceQueue<Object> cleared = new ReferenceQueue<>();
    private final Set<Watch> watches = new LinkedHashSet<>();
    private final DataThread thread;
    private final DataJobs jobs;
    private final GarbageCollector collector;
    private final Runnable beforeCollection;
    private long grownBytes;
    private long collectedAtNanos;
    private long costNanos;
    private int doublings;
    private boolean collecting;
    private long nowNanos;

    public HandleWatch(HostStorage storage, Runnable beforeCollection) {
        thread = storage.thread;
        jobs = storage.jobs;
        collector = storage.collector;
        this.beforeCollection = beforeCollection;
    }

    /** For a call that has got a large result. */
    public void watchHandleOf(Call call, long bytes, Runnable onUnreachable) {
        Object handle = call.completion.takeHandle();
        if (handle == null) {
            onUnreachable.run();
        } else {
            add(new Watch(handle, call, onUnreachable, cleared));
            grownBytes += bytes;
        }
    }

    public void watch(Object target, Runnable onUnreachable) {
        add(new Watch(target, null, onUnreachable, cleared));
    }

    /** The calls whose handles may still be reachable. */
    public List<Call> heldCalls() {
        return watches.stream()
                .filter(watch -> !watch.refersTo(null))
                .map(watch -> watch.call)
                .filter(Objects::nonNull)
                .toList();
    }

    public void onTick(long nowNanos) {
        this.nowNanos = nowNanos;
        if (watches.isEmpty()) {
            return;
        }
        for (Reference<?> watch = cleared.poll(); watch != null; watch = cleared.poll()) {
            end((Watch) watch);
        }
        long pauseNanos = nowNanos - collectedAtNanos;
        boolean due = grownBytes >= LEAST_GROWTH_BYTES << doublings || pauseNanos >= LEAST_PAUSE_NANOS << doublings;
        if (due && !collecting && pauseNanos >= leastPauseNanos()) {
            collecting = true;
            grownBytes = 0;
            beforeCollection.run();
            int before = watches.size();
            thread.start(jobs.collectGarbage(collector), tookNanos -> onCollected(tookNanos, before));
        }
    }

    private long leastPauseNanos() {
        boolean often = grownBytes >= FAST_GROWTH_BYTES << doublings && costNanos <= SHORT_COLLECTION_NANOS;
        return costNanos * (often ? TIMES_ITS_COST_IN_FAST_GROWTH : TIMES_ITS_COST_BETWEEN);
    }

    private void onCollected(long tookNanos, int watchedBefore) {
        List<Watch> dead =
                watches.stream().filter(watch -> watch.refersTo(null)).toList();
        doublings = dead.isEmpty() && watches.size() >= watchedBefore ? Math.min(MOST_DOUBLINGS, doublings + 1) : 0;
        dead.forEach(this::end);
        collecting = false;
        collectedAtNanos = nowNanos;
        costNanos = tookNanos;
    }

    private void add(Watch watch) {
        if (collectedAtNanos == 0) {
            collectedAtNanos = nowNanos;
        }
        watches.add(watch);
        collector.onWatched(watch);
    }

    private void end(Watch watch) {
        if (watches.remove(watch)) {
            watch.onUnreachable.run();
        }
    }
}
