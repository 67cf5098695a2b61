package dev.offload.internal.runtime.codec.bytes;

import org.jspecify.annotations.Nullable;

/** Where one value goes once it is too large for a message. It remembers what the sink itself threw. */
public final class Spill {
    final long mostSmallBytes;

    private final ValueSink sink;
    private @Nullable Throwable sinkFailure;
    private boolean begun;

    public Spill(ValueSink sink, long mostSmallBytes) {
        this.sink = sink;
        this.mostSmallBytes = mostSmallBytes;
    }

    public boolean hasBegun() {
        return begun;
    }

    public void restart() {
        rethrowSinkFailure();
        if (begun) {
            begun = false;
            sink.restart();
        }
    }

    public void rethrowSinkFailure() {
        if (sinkFailure instanceof RuntimeException exception) {
            throw exception;
        }
        if (sinkFailure instanceof Error error) {
            throw error;
        }
    }

    /** Takes a primitive array. */
    void write(Object array, int length) {
        begun = true;
        try {
            sink.writeElements(array, 0, length);
        } catch (RuntimeException | Error e) {
            sinkFailure = e;
            throw e;
        }
    }
}
