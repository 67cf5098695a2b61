package dev.offload.internal.common.launch;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One stream that several processes write, with no line of one inside a line of another. A writer waits for a slow
 * target, but never for another writer, which may be waiting for its task. Safe for many threads.
 */
public final class SharedLines {
    private static final class Unfinished {
        final Spool bytes = new Spool();
        /** So many of them were written by tasks that have ended. */
        long settled;
    }

    private final OutputStream target;
    private final Map<Object, Unfinished> unfinished = new HashMap<>();
    /** Whole lines, held back by the open one. */
    private final Spool waiting = new Spool();
    /** The writer whose line is open on the target. */
    private @Nullable Object owner;
    /** The target ends in a line that its writer will never finish. */
    private boolean abandoned;

    public SharedLines(OutputStream target) {
        this.target = new BufferedOutputStream(target, 64 * 1024);
    }

    /** For a host, whose prompt must show: passes an unfinished line on too, unless another's is open. */
    public synchronized void writeAtOnce(Object writer, byte[] bytes, int length) throws IOException {
        if (length == 0) {
            return;
        }
        if (owner != null && !owner.equals(writer)) {
            writeWhenWhole(writer, bytes, length);
            return;
        }
        OutputStream out = freeTarget();
        moveUnfinished(writer, out);
        int whole = wholeLines(bytes, length);
        if (whole > 0) {
            out.write(bytes, 0, whole);
            waiting.moveTo(out, waiting.size());
        }
        out.write(bytes, whole, length - whole);
        owner = whole == length ? null : writer;
        target.flush();
    }

    /** For a rank, which may be killed in the middle of a line. */
    public synchronized void writeWhenWhole(Object writer, byte[] bytes, int length) throws IOException {
        int whole = wholeLines(bytes, length);
        if (whole > 0) {
            OutputStream out = owner == null ? freeTarget() : waiting;
            moveUnfinished(writer, out);
            out.write(bytes, 0, whole);
            target.flush();
        }
        if (whole < length) {
            unfinished.computeIfAbsent(writer, key -> new Unfinished()).bytes.write(bytes, whole, length - whole);
        }
    }

    /** No replay will write again what this writer has written so far. */
    public synchronized void settle(Object writer) {
        Unfinished line = unfinished.get(writer);
        if (line != null) {
            line.settled = line.bytes.size();
        }
    }

    /** The writer is gone. Of its unfinished line, what is not settled is left out. */
    public synchronized void end(Object writer) throws IOException {
        if (writer.equals(owner)) {
            owner = null;
            abandoned = true;
            if (waiting.size() > 0) {
                waiting.moveTo(freeTarget(), waiting.size());
            }
        }
        Unfinished line = unfinished.remove(writer);
        if (line != null && line.settled == 0) {
            line.bytes.moveTo(OutputStream.nullOutputStream(), 0);
        } else if (line != null && owner == null) {
            line.bytes.moveTo(freeTarget(), line.settled);
            abandoned = true;
        } else if (line != null) {
            line.bytes.moveTo(waiting, line.settled);
            waiting.write('\n');
        }
        target.flush();
    }

    /** Ends these writers, and keeps all that they wrote. */
    public synchronized void finish(List<?> writers) throws IOException {
        for (Object writer : writers) {
            settle(writer);
            end(writer);
        }
    }

    private OutputStream freeTarget() throws IOException {
        if (abandoned) {
            abandoned = false;
            target.write('\n');
        }
        return target;
    }

    private void moveUnfinished(Object writer, OutputStream out) throws IOException {
        Unfinished line = unfinished.remove(writer);
        if (line != null) {
            line.bytes.moveTo(out, line.bytes.size());
        }
    }

    private static int wholeLines(byte[] bytes, int length) {
        int end = length;
        while (end > 0 && bytes[end - 1] != '\n') {
            end--;
        }
        return end;
    }
}
