package dev.offload.internal.runtime.multihost;

import static java.util.Objects.requireNonNull;

import dev.offload.OffloadException;
import dev.offload.internal.common.nodes.HostShare;
import dev.offload.internal.recovery.Payload;
import dev.offload.internal.run.journal.Entry;
import dev.offload.internal.runtime.journal.JournalWriter;
import dev.offload.internal.runtime.log.Notices;
import dev.offload.internal.runtime.multihost.Arrival.Barrier;
import dev.offload.internal.store.FolderStorage;
import dev.offload.internal.store.disk.JournalException;
import dev.offload.internal.transport.HostMpi;
import java.util.Collections;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps several hosts in step. They pass a barrier before and after each {@code withMpi}, and at the first checkpoint that follows
 * one. So their last checkpoints always lie between the same two calls of {@code withMpi}, and when they start again
 * from those, their collectives pair up as before.
 */
public final class SeveralHosts extends Hosts {
    /** How long the others may stay in a call of withMpi that has failed here. */
    private static final long AFTER_FAILURE_SECONDS = 3;

    private final HostGroup group;
    private final HostMpi mpi;
    private final Notices notices;
    /** Set by the thread that waits for the other hosts. Two at once would come in a different order on each. */
    private final AtomicBoolean atBarrier = new AtomicBoolean();

    private @Nullable JointCheckpoints draft;
    private volatile boolean usedMpiSinceCheckpoint;
    private volatile boolean skipTold;
    /** Whether this start began at a joint checkpoint, and main has taken no other since. */
    private volatile boolean mustRestore;

    public SeveralHosts(HostGroup group, HostMpi mpi, Notices notices) {
        super(mpi);
        this.group = group;
        this.notices = notices;
        this.mpi = mpi;
    }

    @Override
    public HostShare share() {
        return group.share;
    }

    /** Runs at the run's end, told whether all hosts finished: on host 0, or after a loss on one or two hosts. */
    public void atEnd(Consumer<Boolean> action) {
        group.atEnd(action);
    }

    /** Waits for all hosts to start their runtimes, and returns what host 0 says. */
    public String hearFirstHost(String own) {
        return exchangeAt(Barrier.START, own).get(0);
    }

    /** Agrees on the checkpoint from which all go on. True if that has added one to this host's journal. */
    public boolean settleCheckpoint(FolderStorage store, Supplier<JournalWriter> journal, long nextId) {
        JointCheckpoints own = new JointCheckpoints(store);
        draft = own;
        List<String> taken = exchangeAt(Barrier.START, String.valueOf(own.taken()));
        List<Long> newest = exchangeAt(Barrier.START, String.valueOf(own.newest())).stream()
                .map(Long::valueOf)
                .toList();
        long common = Collections.min(newest);
        if (taken.stream().anyMatch(number -> Long.parseLong(number) > common)) {
            throw new OffloadException("host " + newest.indexOf(common) + " has lost a checkpoint from which other"
                    + " hosts go on, so their collectives would not match. Start over with --fresh.");
        }
        mustRestore = common > 0;
        boolean behind = own.taken() < common;
        if (behind) {
            own.takeInto(journal, nextId);
        } else if (own.newest() > common) {
            own.discard();
        }
        return behind;
    }

    @Override
    public boolean beginCheckpoint() {
        if (!usedMpiSinceCheckpoint) {
            return true;
        }
        List<Arrival> all =
                fromOneThread(() -> group.arrive(Barrier.CHECKPOINT, "").join());
        if (all.stream().noneMatch(Arrival::isEnd)) {
            requireAllAt(Barrier.CHECKPOINT, all);
            return true;
        }
        if (!skipTold) {
            skipTold = true;
            notices.warn("host " + share().index() + " stores no more checkpoints, because another host has ended"
                    + " without taking one after the last withMpi. A resumed run starts from the one before.");
        }
        return false;
    }

    @Override
    public void checkpoint(OptionalLong nextId, Payload state, List<Entry.Kept> residents, Runnable toJournal) {
        mustRestore = false;
        if (!usedMpiSinceCheckpoint) {
            toJournal.run();
            return;
        }
        JointCheckpoints own = requireNonNull(draft);
        try {
            own.prepare(nextId, state, residents);
            exchangeAt(Barrier.CHECKPOINT, "");
            toJournal.run();
            own.markTaken();
        } catch (JournalException e) {
            // A program that caught this and went on would be out of step with the others.
            group.fail(new OffloadException(String.valueOf(e.getMessage()), e));
        }
        usedMpiSinceCheckpoint = false;
    }

    @Override
    public void onRestore(boolean found) {
        if (found) {
            // What main did before this, as in every start, lies before the checkpoint too.
            usedMpiSinceCheckpoint = false;
        } else if (mustRestore) {
            throw new OffloadException("the checkpoint of host " + share().index() + " is damaged, and the other"
                    + " hosts go on from theirs, so their collectives would not match. Start over with --fresh.");
        }
    }

    @Override
    public void onClosed(boolean finished) {
        group.onRuntimeClosed(finished);
    }

    /** Nobody enters MPI before all are there, so a host that waits for the others goes on serving its ranks. */
    @Override
    <R extends @Nullable Object> R together(Callable<R> call) throws Exception {
        enter();
        try {
            requireAllAt(Barrier.WITH_MPI, group.arrive(Barrier.WITH_MPI, "").join());
            usedMpiSinceCheckpoint = true;
            mpi.setDelivering(true);
            R result;
            try {
                result = call.call();
            } catch (Exception | Error e) {
                leaveAfter(e);
                throw e;
            }
            requireNoFailure(group.arrive(Barrier.AFTER_MPI, "").join());
            return result;
        } finally {
            mpi.setDelivering(false);
            atBarrier.set(false);
        }
    }

    private void leaveAfter(Throwable failure) {
        CompletableFuture<List<Arrival>> allLeft = mpi.reportsADeath(failure)
                // The hub is about to say so, and to end this host.
                ? new CompletableFuture<>()
                : group.arrive(Barrier.AFTER_MPI, String.format("%.1000s", failure));
        if (allLeft.completeOnTimeout(List.of(), AFTER_FAILURE_SECONDS, TimeUnit.SECONDS)
                .join()
                .isEmpty()) {
            // Nothing else gets the others out of a collective.
            group.fail(new OffloadException(
                    "withMpi has failed on host " + share().index() + " while others are still in it, so all hosts end",
                    failure));
        }
    }

    private static void requireNoFailure(List<Arrival> all) {
        for (int host = 0; host < all.size(); host++) {
            if (!all.get(host).text().isEmpty()) {
                throw new OffloadException("withMpi has failed on host " + host + ": "
                        + all.get(host).text());
            }
        }
    }

    private List<String> exchangeAt(Barrier barrier, String text) {
        List<Arrival> all = fromOneThread(() -> group.arrive(barrier, text).join());
        requireAllAt(barrier, all);
        return all.stream().map(Arrival::text).toList();
    }

    private void requireAllAt(Barrier barrier, List<Arrival> all) {
        for (int host = 0; host < all.size(); host++) {
            if (all.get(host).barrier() != barrier) {
                throw new OffloadException("host " + share().index() + " " + barrier.phrase + " where host " + host
                        + " " + all.get(host).barrier().phrase + ". All hosts must make the same calls of start and"
                        + " withMpi, and take a checkpoint after the same ones.");
            }
        }
    }

    private List<Arrival> fromOneThread(Supplier<List<Arrival>> barrier) {
        enter();
        try {
            return barrier.get();
        } finally {
            atBarrier.set(false);
        }
    }

    private void enter() {
        if (!atBarrier.compareAndSet(false, true)) {
            throw new IllegalStateException(
                    "another thread is in withMpi or checkpoint. With several hosts, call them from one thread.");
        }
    }
}
