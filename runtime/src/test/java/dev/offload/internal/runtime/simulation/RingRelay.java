package dev.offload.internal.runtime.simulation;

import dev.offload.internal.transport.link.Ring;
import dev.offload.internal.transport.link.RingReader;
import dev.offload.internal.transport.link.RingWriter;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;

/** Carries the bytes that are written into one real ring over a {@link Channel}, and writes them into another. */
final class RingRelay {
    /** Rings are large, so all runs share them. Only one run goes on at a time. */
    private static final Deque<Ring> SPARE_RINGS = new ArrayDeque<>();

    private static final int PIECE_BYTES = 4096;

    final Ring from = takeRing();
    final Ring to = takeRing();
    final Channel channel;

    /** Whether anything has had to come in several pieces. */
    boolean hasSplit;

    private final RingReader reader = new RingReader(from, () -> {});
    private final RingWriter writer;
    private final World world;
    private final byte[] piece = new byte[PIECE_BYTES];
    private boolean cut;

    RingRelay(World world, Runnable wakeReader) {
        this.world = world;
        channel = new Channel(world);
        writer = new RingWriter(to, wakeReader);
        reader.setAsleep(true);
    }

    /** Takes all that has been published. It stands in the writer's link for the waking of the other end. */
    void carry() {
        while (!cut && reader.has(1)) {
            byte[] bytes = Arrays.copyOf(piece, reader.read(piece, 0, PIECE_BYTES));
            hasSplit |= bytes.length == PIECE_BYTES;
            channel.send(() -> {
                world.check(writer.write(bytes, 0, bytes.length) == bytes.length, "the program overfills a ring");
                writer.publish();
            });
        }
        reader.setAsleep(true);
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

    private static Ring takeRing() {
        Ring ring = SPARE_RINGS.isEmpty() ? Ring.allocate() : SPARE_RINGS.pop();
        ring.clear();
        return ring;
    }
}
