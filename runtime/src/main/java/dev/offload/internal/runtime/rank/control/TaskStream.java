package dev.offload.internal.runtime.rank.control;

import dev.offload.internal.recovery.Payload;
import dev.offload.internal.runtime.protocol.MessageHeader;
import dev.offload.internal.runtime.protocol.MessagesToRank;
import dev.offload.internal.transport.link.RingReader;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;

/** The task thread's blocking view of the ring from the host. As a stream, it is the current part of a task. */
public final class TaskStream extends InputStream {
    private final RingReader ring;
    private final RankControl control;
    private final ByteBuffer fields = ByteBuffer.allocate(MessageHeader.BYTES);
    private int partsLeft;
    private long bytesLeftInPart;

    public TaskStream(RingReader ring, RankControl control) {
        this.ring = ring;
        this.control = control;
    }

    public boolean hasTask() {
        return ring.has(MessageHeader.BYTES);
    }

    /** False if it gave up. */
    public boolean awaitTask(BooleanSupplier giveUp) {
        control.awaitRing(() -> hasTask() || giveUp.getAsBoolean(), ring::setAsleep);
        return hasTask();
    }

    public void nextMessage(MessagesToRank to) {
        ByteBuffer header = readFields(MessageHeader.BYTES);
        partsLeft = MessageHeader.parts(header);
        control.step();
        MessageHeader.decode(header, to);
        skipRestOfMessage();
    }

    public TaskStream nextPart() {
        skipRestOfPart();
        partsLeft--;
        bytesLeftInPart = readFields(Long.BYTES).getLong();
        return this;
    }

    /** The next part, whole. */
    public Payload nextPayload() {
        nextPart();
        List<byte[]> chunks = new ArrayList<>();
        while (bytesLeftInPart > 0) {
            byte[] chunk = new byte[(int) Math.min(bytesLeftInPart, Payload.MAX_CHUNK_BYTES)];
            int filled = 0;
            while (filled < chunk.length) {
                filled += read(chunk, filled, chunk.length - filled);
            }
            chunks.add(chunk);
        }
        return Payload.of(chunks);
    }

    private void skipRestOfMessage() {
        while (partsLeft > 0) {
            nextPart();
        }
        skipRestOfPart();
    }

    @Override
    public int read() {
        if (bytesLeftInPart == 0) {
            return -1;
        }
        bytesLeftInPart--;
        return readFields(1).get() & 0xFF;
    }

    @Override
    public int read(byte[] into, int offset, int length) {
        if (bytesLeftInPart == 0 || length == 0) {
            return length == 0 ? 0 : -1;
        }
        awaitBytes(1);
        int count = ring.read(into, offset, (int) Math.min(length, bytesLeftInPart));
        bytesLeftInPart -= count;
        return count;
    }

    private void skipRestOfPart() {
        while (bytesLeftInPart > 0) {
            awaitBytes(1);
            bytesLeftInPart -= ring.skip(bytesLeftInPart);
        }
    }

    private ByteBuffer readFields(int bytes) {
        awaitBytes(bytes);
        ring.read(fields.array(), 0, bytes);
        return fields.clear();
    }

    private void awaitBytes(int bytes) {
        if (!ring.has(bytes)) {
            control.awaitRing(() -> ring.has(bytes), ring::setAsleep);
        }
    }
}
