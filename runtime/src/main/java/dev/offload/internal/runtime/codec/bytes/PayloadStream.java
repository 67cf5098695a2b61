package dev.offload.internal.runtime.codec.bytes;

import dev.offload.internal.recovery.Payload;
import java.io.InputStream;
import java.util.List;

/** Reads a payload's chunks in order. */
public final class PayloadStream extends InputStream {
    private final List<byte[]> chunks;
    private int index;
    private int position;

    public PayloadStream(Payload payload) {
        chunks = payload.chunks();
    }

    @Override
    public int read() {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] target, int offset, int length) {
        if (index == chunks.size()) {
            return length == 0 ? 0 : -1;
        }
        byte[] chunk = chunks.get(index);
        int count = Math.min(length, chunk.length - position);
        System.arraycopy(chunk, position, target, offset, count);
        position += count;
        if (position == chunk.length) {
            index++;
            position = 0;
        }
        return count;
    }
}
