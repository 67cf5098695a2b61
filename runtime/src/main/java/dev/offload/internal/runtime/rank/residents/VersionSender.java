package dev.offload.internal.runtime.rank.residents;

import dev.offload.internal.common.concurrent.Daemons;
import dev.offload.internal.runtime.codec.Codec;
import dev.offload.internal.runtime.rank.control.RankControl;
import dev.offload.internal.runtime.rank.control.RankStopped;
import dev.offload.internal.runtime.rank.control.Reporter;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Sends versions to the host on a thread of its own, so that nobody has to wait for the task that the rank is running. */
public final class VersionSender {
    private final Queue<Long> asked = new ConcurrentLinkedQueue<>();
    private final RankResidents residents;
    private final Reporter reporter;
    private final RankControl control;
    private final ClassLoader loader;
    private boolean started;

    public VersionSender(RankResidents residents, Reporter reporter, RankControl control, ClassLoader loader) {
        this.residents = residents;
        this.reporter = reporter;
        this.control = control;
        this.loader = loader;
    }

    /** For the lifeline's thread. */
    public void onFetch(long version) {
        asked.add(version);
        if (!started) {
            started = true;
            Thread thread = Daemons.create("offload-rank-version-sender", this::run);
            control.alsoWake(thread);
            thread.start();
        }
    }

    private void run() {
        Codec codec = new Codec(loader);
        try {
            while (true) {
                control.parkUntil(() -> !asked.isEmpty());
                send(asked.remove(), codec);
            }
        } catch (RankStopped stopped) {
            // So has the task's thread.
        } catch (RuntimeException | Error e) {
            control.crash(e);
        }
    }

    private void send(long version, Codec codec) {
        LocalVersion seen = residents.find(version);
        if (seen != null && seen.watch.isInDoubt()) {
            residents.locked(() -> residents.discardIfChanged(version));
            seen = residents.find(version);
        }
        Object onHeap = seen == null ? null : seen.heapValue();
        if (seen != null && onHeap != null && seen.send(version, /* kept= */ true, onHeap, reporter, codec)) {
            seen.onHost = true;
            return;
        }
        residents.locked(() -> {
            residents.discardIfChanged(version);
            LocalVersion copy = residents.find(version);
            if (copy == null) {
                reporter.versionDropped(version);
            } else {
                copy.send(version, /* kept= */ true, reporter, codec);
                copy.onHost = true;
            }
        });
    }
}
