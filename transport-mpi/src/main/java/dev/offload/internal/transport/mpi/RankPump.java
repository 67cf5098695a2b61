package dev.offload.internal.transport.mpi;

import dev.offload.internal.transport.link.LinkPump;
import java.util.function.BooleanSupplier;
import mpi.MPIException;

/**
 * Keeps a rank's mirror moving, on a thread of its own. That thread stands down while the task's thread helps: a task
 * then crosses no thread on this side, and only one of them polls.
 */
final class RankPump implements LinkPump {
    /** So also about how late a report may leave, if a long task follows it at once. */
    private static final long STAND_DOWN_NANOS = 250_000;

    private final MirrorLock mirror;
    private final Pacer pacer;
    private volatile boolean helped;

    RankPump(MirrorLock mirror, Pacer pacer) {
        this.mirror = mirror;
        this.pacer = pacer;
    }

    @Override
    public boolean help() {
        if (!helped) {
            helped = true;
        }
        try {
            return mirror.pumpIfFree();
        } catch (MPIException | RuntimeException | Error e) {
            throw halt(e);
        }
    }

    @Override
    public void stopHelping() {
        if (helped) {
            helped = false;
            pacer.wake();
        }
    }

    void run() {
        BooleanSupplier maySleep = mirror::prepareToSleep;
        try {
            while (true) {
                if (helped) {
                    helped = false;
                    pacer.standDown(STAND_DOWN_NANOS);
                } else {
                    pacer.pace(mirror.pump(), maySleep);
                }
            }
        } catch (MPIException | RuntimeException | Error e) {
            throw halt(e);
        }
    }

    /** A rank that answers on its lifeline but moves no data would hang the run. */
    private static AssertionError halt(Throwable cause) {
        boolean hostIsGone = cause instanceof MPIException;
        try {
            if (!hostIsGone) {
                cause.printStackTrace();
            }
        } finally {
            Runtime.getRuntime().halt(hostIsGone ? 0 : 1);
        }
        return new AssertionError("halt does not return", cause);
    }
}
