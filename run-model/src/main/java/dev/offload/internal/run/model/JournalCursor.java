package dev.offload.internal.run.model;

import dev.offload.internal.run.folder.RunFolder;
import dev.offload.internal.run.folder.RunTree;
import dev.offload.internal.run.journal.Entry;
import dev.offload.internal.run.journal.EntryFormat;
import dev.offload.internal.store.FolderStore;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** Makes a {@link HostModel} in one pass over a journal. */
final class JournalCursor {
    /** The writer cuts a frame at this size, even between the members of a gang. */
    private static final int FULL_FRAME_BYTES = 32 * 1024;

    private final Map<Integer, String> methodNames = new HashMap<>();
    private final Set<String> keptByNext = new HashSet<>();
    private HostModel host;
    private AttemptTracker tracker;
    private PoolTracker pool;
    private long nanos;
    /** The task of the record before this one, if that sent it to a rank in the same cycle of the host. */
    private long justSent;

    private JournalCursor(HostModel host) {
        this.host = host;
        tracker = new AttemptTracker(host.tasks, host.attempts);
        pool = new PoolTracker(host, tracker);
    }

    static HostModel read(RunTree.Part part) throws IOException {
        JournalCursor reader = new JournalCursor(new HostModel(part, RunTree.hasHost(part.folder())));
        List<String> damage = new FolderStore(RunFolder.journalOf(part.folder())).read(reader::onFrame);
        reader.host.damage.addAll(damage);
        return reader.finish();
    }

    private void onFrame(ByteBuffer frame) {
        boolean full = frame.remaining() >= FULL_FRAME_BYTES;
        // A clock that is set back must not make a length negative.
        nanos = Math.max(nanos, TimeUnit.MICROSECONDS.toNanos(frame.getLong(frame.position())));
        EntryFormat.readFrame(frame, this::on);
        host.frames++;
        justSent = full ? justSent : 0;
    }

    private void on(Entry entry) {
        if (entry instanceof Entry.Checkpointed) {
            startOver();
        }
        pool.on(entry, nanos);
        host.values.on(entry);
        onTask(entry);
        justSent = entry instanceof Entry.Dispatched sent ? sent.task() : 0;
        if (entry instanceof Entry.MethodNamed named) {
            methodNames.put(named.method(), named.name());
        } else if (entry instanceof Entry.Kept kept) {
            keptByNext.add(kept.snapshot());
        } else if (entry instanceof Entry.Finished) {
            host.finished = true;
        }
    }

    private void onTask(Entry entry) {
        if (entry instanceof Entry.Called called) {
            String method = methodNames.getOrDefault(called.method(), TaskTable.UNKNOWN_METHOD);
            host.tasks.onCalled(called.task(), method, called.label(), called.parent(), nanos);
            tracker.onCalledBy(called.parent());
            host.finished = false;
        } else if (entry instanceof Entry.Dispatched sent) {
            idOf(sent.task());
            tracker.onSent(sent, pool.incarnationOf(sent.rank()), justSent == sent.task(), nanos);
        } else if (entry instanceof Entry.Completed completed) {
            tracker.onDone(idOf(completed.task()), completed.elapsedNanos(), nanos);
            if (completed.task() > 0) {
                host.tasks.setState(completed.task(), TaskState.DONE);
                host.tasks.resultBytes.set(completed.task(), StoredValues.lengthOf(completed.result()));
            }
        } else if (entry instanceof Entry.Failed failed) {
            tracker.onOutcome(idOf(failed.task()), Ending.FAILED, nanos);
            if (failed.task() > 0) {
                host.tasks.onFailed(failed.task(), failed.failure());
            }
        } else if (entry instanceof Entry.Dropped dropped) {
            tracker.onDropped(idOf(dropped.task()), nanos);
            if (dropped.task() > 0) {
                host.tasks.setState(dropped.task(), TaskState.DROPPED);
            }
        } else if (entry instanceof Entry.Saved saved) {
            tracker.onSaved(idOf(saved.task()), nanos);
        } else if (entry instanceof Entry.Retried retried) {
            host.retries++;
            tracker.onOutcome(idOf(retried.task()), Ending.FAILED, nanos);
        } else if (entry instanceof Entry.Replayed replayed) {
            host.replays++;
            tracker.onOutcome(idOf(replayed.task()), Ending.LOST, nanos);
        } else if (entry instanceof Entry.Rebuilding rebuilding) {
            host.rebuilds++;
            if (!host.tasks.has(rebuilding.task())) {
                host.tasks.setState(idOf(rebuilding.task()), TaskState.DONE);
            }
        }
    }

    /** The records of a rebuild have the negative of the id. They add attempts, and leave the task's state alone. */
    private long idOf(long recorded) {
        host.tasks.ensure(Math.abs(recorded), nanos);
        return Math.abs(recorded);
    }

    /** What came before a checkpoint is about to be deleted, so it must not count even where it is still found. */
    private void startOver() {
        host = new HostModel(host.part, host.live);
        host.sinceCheckpoint = true;
        host.values.keptCopies().addAll(keptByNext);
        keptByNext.clear();
        tracker = new AttemptTracker(host.tasks, host.attempts);
        pool = new PoolTracker(host, tracker);
    }

    private HostModel finish() {
        long now = ChronoUnit.NANOS.between(Instant.EPOCH, Instant.now());
        pool.endStint(host.live, host.live ? Math.max(nanos, now) : nanos);
        if (!host.uptimes.isEmpty()) {
            tracker.arrange(host.uptimes.get(0).fromNanos());
            long startedAt = host.uptimes.get(host.uptimes.size() - 1).fromNanos();
            host.tasks
                    .ids()
                    .filter(id -> host.tasks.stateOf(id) == TaskState.WAITING)
                    .forEach(id -> host.tasks.setState(id, stateOfOpen(id, startedAt)));
        }
        return host;
    }

    private TaskState stateOfOpen(long id, long hostStartedNanos) {
        if (!host.live || host.tasks.calledNanos.get(id) < hostStartedNanos) {
            return TaskState.UNFINISHED;
        }
        int last = host.tasks.lastAttempt.getInt(id);
        if (last == 0) {
            return TaskState.WAITING;
        }
        return switch (host.attempts.endingOf(last)) {
            case RUNNING -> TaskState.RUNNING;
            case QUEUED -> TaskState.QUEUED;
            default -> TaskState.WAITING;
        };
    }
}
