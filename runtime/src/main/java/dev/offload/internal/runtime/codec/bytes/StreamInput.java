package dev.offload.internal.runtime.codec.bytes;

import com.esotericsoftware.kryo.io.Input;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Array;
import java.nio.file.Path;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Reads one stream after another through a reused buffer, and remembers what the stream itself threw. */
public final class StreamInput extends Input {
    private static final int BUFFER_BYTES = 32 * 1024;

    private @Nullable Throwable streamFailure;

    @Nullable
    public NameListener listener;

    public StreamInput() {
        super(BUFFER_BYTES);
    }

    public void attach(InputStream stream) {
        setInputStream(stream);
    }

    public void detach() {
        inputStream = null;
        streamFailure = null;
        // Kryo grows this to the longest string that it has read.
        if (chars.length > BUFFER_BYTES) {
            chars = new char[BUFFER_BYTES];
        }
    }

    Object readArray(Class<?> elementType, int elementBytes) {
        int length = readVarInt(true);
        Object array = Array.newInstance(elementType, length);
        if (inputStream instanceof RangeStream range && (long) length * elementBytes > limit - position) {
            readPastBuffer(range, array, length, elementBytes);
            return array;
        }
        for (int from = 0, count; from < length; from += count) {
            require(elementBytes);
            count = Math.min(length - from, (limit - position) / elementBytes);
            BulkCopy.fromBytes(array, from, count, buffer, position);
            position += count * elementBytes;
        }
        return array;
    }

    /** Takes what the buffer has, with the rest of an element that ends beyond it, and all the others straight from the source. */
    private void readPastBuffer(RangeStream range, Object array, int length, int elementBytes) {
        int buffered = limit - position;
        if (buffered + range.remaining() < (long) length * elementBytes) {
            throw new Failure("its bytes end too early");
        }
        int whole = buffered / elementBytes;
        int begun = buffered % elementBytes;
        BulkCopy.fromBytes(array, 0, whole, buffer, position);
        position = limit;
        try {
            if (begun > 0) {
                byte[] straddling = Arrays.copyOfRange(buffer, limit - begun, limit - begun + elementBytes);
                range.readElements(straddling, begun, elementBytes - begun, 1);
                BulkCopy.fromBytes(array, whole++, 1, straddling, 0);
            }
            range.readElements(array, whole, length - whole, elementBytes);
        } catch (RuntimeException | Error e) {
            streamFailure = e;
            throw e;
        }
    }

    public String report(String text) {
        if (listener != null) {
            listener.onText(text);
        }
        return text;
    }

    public Path report(Path path) {
        if (listener != null) {
            listener.onPath(path);
        }
        return path;
    }

    public void rethrowStreamFailure() {
        if (streamFailure instanceof RuntimeException exception) {
            throw exception;
        }
        if (streamFailure instanceof Error error) {
            throw error;
        }
    }

    @Override
    protected int fill(byte[] target, int offset, int count) {
        rethrowStreamFailure();
        try {
            // Kryo asks for nothing when its buffer is full to the end, and a stream might block on that.
            return count == 0 ? 0 : inputStream.read(target, offset, count);
        } catch (IOException e) {
            throw new Failure("its bytes cannot be read (" + e + ")", e);
        } catch (RuntimeException | Error e) {
            streamFailure = e;
            throw e;
        }
    }
}
