package dev.offload.internal.transport.mpi;

import dev.offload.OffloadException;
import dev.offload.internal.transport.MpiLender;
import java.util.concurrent.locks.ReentrantLock;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import org.jspecify.annotations.Nullable;

/** A rank's MPI, which its {@link RankPump} has, except while a gang's task has borrowed it. */
final class MirrorLock implements MpiLender {
    private final ReentrantLock owner = new ReentrantLock(true);
    private final RingMirror mirror;
    private @Nullable Intracomm lent;

    MirrorLock(RingMirror mirror) {
        this.mirror = mirror;
    }

    boolean pump() throws MPIException {
        owner.lock();
        try {
            return mirror.pump();
        } finally {
            owner.unlock();
        }
    }

    boolean pumpIfFree() throws MPIException {
        if (!owner.tryLock()) {
            return false;
        }
        try {
            return mirror.pump();
        } finally {
            owner.unlock();
        }
    }

    boolean prepareToSleep() {
        owner.lock();
        try {
            return mirror.prepareToSleep();
        } finally {
            owner.unlock();
        }
    }

    /** A new communicator for each task, so that what one leaves unreceived cannot reach the next. */
    @Override
    public Object lend() {
        take();
        try {
            lent = MPI.COMM_WORLD.dup();
            return lent;
        } catch (MPIException e) {
            throw new OffloadException("its communicator cannot be made: " + e.getMessage(), e);
        }
    }

    @Override
    public void withLink(Runnable exchange) {
        if (!owner.isHeldByCurrentThread()) {
            exchange.run();
            return;
        }
        owner.unlock();
        try {
            exchange.run();
        } finally {
            take();
        }
    }

    @Override
    public void takeBack() {
        if (!owner.isHeldByCurrentThread()) {
            return;
        }
        try {
            if (lent != null && !lent.isNull()) {
                lent.free();
            }
        } catch (MPIException memberIsDead) {
            // The whole gang is about to be halted.
        } finally {
            lent = null;
            owner.unlock();
        }
    }

    /** First sends what the rank has reported, which would otherwise wait for the task's end. */
    @SuppressWarnings("LockNotBeforeTry") // The task holds it until takeBack.
    private void take() {
        owner.lock();
        try {
            while (!mirror.hasSentAll()) {
                mirror.pump();
            }
        } catch (MPIException e) {
            throw new OffloadException("the link to the host failed: " + e.getMessage(), e);
        }
    }
}
