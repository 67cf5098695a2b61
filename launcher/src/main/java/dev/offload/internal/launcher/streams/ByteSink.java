package dev.offload.internal.launcher.streams;

import java.io.IOException;

/** Takes the start of a buffer, which its caller then uses again. */
public interface ByteSink {
    void accept(byte[] bytes, int length) throws IOException;
}
