package dev.offload.internal.runtime.protocol;

import dev.offload.internal.recovery.Payload;
import dev.offload.internal.run.journal.Texts;
import java.nio.ByteBuffer;
import java.nio.file.Path;

/** An output file that an attempt has written and synced, and that is not yet at its target. */
public record StagedFile(Path staged, Path target, String digest) {
    public Payload pack() {
        return Texts.pack(staged.toString(), target.toString(), digest);
    }

    public static StagedFile unpack(Payload packed) {
        ByteBuffer in = Texts.unpack(packed);
        return new StagedFile(Path.of(Texts.get(in)), Path.of(Texts.get(in)), Texts.get(in));
    }
}
