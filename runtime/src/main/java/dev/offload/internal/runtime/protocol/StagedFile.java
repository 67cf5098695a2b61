package dev.offload.internal.runtime.protocol;

import dev.offload.internal.recovery.Payload;
import dev.offload.internal.run.files.FolderDigest;
import dev.offload.internal.run.journal.Texts;
import java.nio.ByteBuffer;
import java.nio.file.Path;

/**
 * An output file or folder that an attempt has written and synced. It is not yet at its target, unless a program has put it there.
 *
 * @param replaces whether something else is at the target, which the attempt may have read
 */
public record StagedFile(Path staged, Path target, String digest, boolean replaces) {
    public boolean isFolder() {
        return FolderDigest.isOfFolder(digest);
    }

    public boolean isInPlace() {
        return staged.equals(target);
    }

    public Payload pack() {
        return Texts.pack(staged.toString(), target.toString(), digest, String.valueOf(replaces));
    }

    public static StagedFile unpack(Payload packed) {
        ByteBuffer in = Texts.unpack(packed);
        return new StagedFile(
                Path.of(Texts.get(in)), Path.of(Texts.get(in)), Texts.get(in), Boolean.parseBoolean(Texts.get(in)));
    }
}
