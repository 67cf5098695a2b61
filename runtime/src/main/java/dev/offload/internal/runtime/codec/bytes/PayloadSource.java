package dev.offload.internal.runtime.codec.bytes;

import static java.util.Objects.requireNonNull;

import dev.offload.internal.recovery.Payload;
import java.util.List;

/** Gives ranges of a value that is on the heap. */
public final class PayloadSource implements ValueSource {
    private final Payload payload;

    public PayloadSource(Payload payload) {
        this.payload = payload;
    }

    @Override
    public long length() {
        return payload.length();
    }

    @Override
    public Range read(long offset, long length) {
        return new Cursor(payload.chunks(), offset);
    }

    private static final class Cursor implements Range {
        private final List<byte[]> chunks;
        private int index;
        /** From the start of that chunk, which it may lie beyond. */
        private long position;

        Cursor(List<byte[]> chunks, long offset) {
            this.chunks = chunks;
            position = offset;
        }

        @Override
        public void readElements(Object array, int from, int count) {
            int elementBytes = requireNonNull(Plain.of(array.getClass())).elementBytes;
            for (int done = 0, step; done < count; done += step) {
                while (position >= chunks.get(index).length) {
                    position -= chunks.get(index++).length;
                }
                byte[] chunk = chunks.get(index);
                step = Math.min(count - done, (chunk.length - (int) position) / elementBytes);
                if (step > 0) {
                    BulkCopy.fromBytes(array, from + done, step, chunk, (int) position);
                    position += (long) step * elementBytes;
                } else {
                    byte[] straddling = new byte[elementBytes];
                    readElements(straddling, 0, elementBytes);
                    step = 1;
                    BulkCopy.fromBytes(array, from + done, step, straddling, 0);
                }
            }
        }

        @Override
        public void close() {}
    }
}
