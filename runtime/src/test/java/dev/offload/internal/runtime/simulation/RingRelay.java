package dev.offload.internal.runtime.simulation;

import dev.offload.internal.transport.link.Ring;
import dev.offload.internal.transport.link.RingReader;
import dev.offload.internal.transport.link.RingWriter;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.Queue;

/** Carries the bytes that are written into one real ring over a {@link Channel}, and writes them into another. */
final class RingRelay {
    /** Rings are large, so all runs share them. Only one run goes on at a time. */
    private static final Deque<Ring> SPARE_RINGS = new ArrayDeque<>();

    private static final byte[] BUFFER = new byte[Ring.CAPACITY];
    private static final int LARGE_BYTES = 64 * 1024;

    final Ring from = takeRing();
    final Ring to = takeRing();
    final Channel channel;

    /** Whether anything has had to come in two parts. */
    boolean hasSplit;

    private final RingReader reader = new RingReader(from, () -> {});
    private final Queue<ByteBuffer> arrived = new ArrayDeque<>();
    private final RingWriter writer;
    private boolean cut;

    RingRelay(World world, Runnable wakeReader) {
        channel = new Channel(world);
        writer = new RingWriter(to, wakeReader);
        reader.setAsleep(true);
    }

    /** Takes all that has been published. It stands in the writer's link for the waking of the other end. */
    void carry() {
        if (!cut && reader.has(1)) {
            int length = reader.read(BUFFER, 0, BUFFER.length);
            // In two halves at most, because the length of a path or a stack trace must not decide a run.
            int half = length > LARGE_BYTES ? length / 2 : 0;
            if (half > 0) {
                hasSplit = true;
                send(Arrays.copyOf(BUFFER, half));
            }
            send(Arrays.copyOfRange(BUFFER, half, length));
        }
        reader.setAsleep(true);
    }

    /** Writes what has arrived, as far as there is room. The reader wakes its other end when it has made more. */
    void deliver() {
        while (!arrived.isEmpty() && writer.hasSpace()) {
            writer.write(arrived.element());
            if (!arrived.element().hasRemaining()) {
                arrived.remove();
            }
        }
        writer.setAsleep(!arrived.isEmpty());
        writer.publish();
    }

    /** What is written from now on goes nowhere. */
    void cut() {
        cut = true;
    }

    /** Once neither end uses its ring. */
    void recycle() {
        channel.loseAll();
        SPARE_RINGS.push(from);
        SPARE_RINGS.push(to);
    }

    private void send(byte[] bytes) {
        channel.send(() -> {
            arrived.add(ByteBuffer.wrap(bytes));
            deliver();
        });
    }

    private static Ring takeRing() {
        Ring ring = SPARE_RINGS.isEmpty() ? Ring.allocate() : SPARE_RINGS.pop();
        ring.clear();
        return ring;
    }
}
