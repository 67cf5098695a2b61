package dev.offload.internal.runtime.protocol;

import dev.offload.internal.recovery.Payload;
import dev.offload.internal.run.files.FileState;
import dev.offload.internal.run.journal.Texts;
import java.nio.ByteBuffer;
import java.time.Instant;

/**
 * A file that an attempt's arguments name.
 *
 * @param digest empty if the file changed during the attempt
 */
public record NamedFile(String path, FileState state, String digest) {
    public boolean wasWritten() {
        return digest.isEmpty();
    }

    public Payload pack() {
        return Texts.pack(path, String.valueOf(state.size()), state.modified().toString(), digest);
    }

    public static NamedFile unpack(Payload packed) {
        ByteBuffer in = Texts.unpack(packed);
        return new NamedFile(
                Texts.get(in),
                new FileState(Long.parseLong(Texts.get(in)), Instant.parse(Texts.get(in))),
                Texts.get(in));
    }
}
