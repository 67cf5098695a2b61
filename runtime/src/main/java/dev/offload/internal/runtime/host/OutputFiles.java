package dev.offload.internal.runtime.host;

import static java.util.Objects.requireNonNull;

import dev.offload.internal.runtime.codec.FileDigest;
import dev.offload.internal.runtime.folder.Disk;
import dev.offload.internal.runtime.journal.Entry;
import dev.offload.internal.runtime.wire.StagedFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/** Makes a winning attempt's files appear, and checks on resume that they are still as it left them. */
final class OutputFiles {
    private OutputFiles() {}

    static void publish(StagedFile file) throws IOException {
        Path folder = Files.createDirectories(requireNonNull(file.target().getParent()));
        // The staged file may be on another file system, so it goes beside its target first.
        Path beside = folder.resolve("." + file.target().getFileName() + ".offload");
        try {
            Files.move(file.staged(), beside, StandardCopyOption.REPLACE_EXISTING);
            Disk.sync(beside);
            Files.move(beside, file.target(), StandardCopyOption.ATOMIC_MOVE);
            Disk.sync(folder);
        } finally {
            Files.deleteIfExists(beside);
        }
    }

    static boolean isIntact(Entry.Published file) {
        try {
            return FileDigest.of(Path.of(file.path())).equals(file.digest());
        } catch (IOException missingOrUnreadable) {
            return false;
        }
    }
}
