package dev.offload.internal.runtime.data;

import static java.util.Objects.requireNonNull;

import dev.offload.OffloadException;
import dev.offload.internal.recovery.Payload;
import dev.offload.internal.run.files.Disk;
import dev.offload.internal.runtime.resume.InheritedCopies;
import dev.offload.internal.runtime.resume.PastRun;
import dev.offload.internal.runtime.submission.ResidentVersion;
import dev.offload.internal.store.objects.NamedBlobs;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.commons.io.FileUtils;

/**
 * Writes and deletes the residents' stored copies and mapped files, in order, on a thread of its own. The loop owns the
 * count of who uses each.
 */
public final class StoredCopies {
    /** How many versions have each name. Equal first values share one. */
    private final Map<String, Integer> users = new HashMap<>();

    private final NamedBlobs files;
    private final InheritedCopies inherited;
    private final Path mappedFolder;
    private final DataThread thread;
    private final Runnable forceJournal;

    /** Those that the checkpoint names. */
    private Set<String> kept;

    StoredCopies(PastRun past, InheritedCopies inherited, Path mappedFolder, DataThread thread, Runnable forceJournal) {
        this.inherited = inherited;
        this.mappedFolder = mappedFolder;
        this.thread = thread;
        this.forceJournal = forceJournal;
        files = past.storedCopies();
        kept = past.keptCopies();
    }

    public void claim(String name) {
        inherited.onClaimed(name);
        users.merge(name, 1, Integer::sum);
    }

    public void release(String name) {
        if (users.compute(name, (same, count) -> count == 1 ? null : count - 1) == null) {
            delete(Set.of(name));
        }
    }

    /** {@code then} runs on the loop, and is told the length. */
    public void write(VersionBytes bytes, Consumer<Long> then) {
        thread.start(
                new DataJob<>(() -> {
                    Payload value = read(bytes);
                    files.put(bytes.version().storedCopyName(), value.chunks());
                    return value.length();
                }),
                then);
    }

    /** {@code then} runs on the loop, once it has heard of all the writes that were asked for so far. */
    public void afterWrites(Runnable then) {
        thread.start(DataJob.of(() -> {}), done -> then.run());
    }

    /** Writes an array's elements alone, so that they are aligned when mapped. */
    public void writeForMapping(VersionBytes bytes, Runnable then) {
        thread.start(DataJob.of(() -> writeElements(bytes.version(), read(bytes))), done -> then.run());
    }

    public String mappedFileName(ResidentVersion version) {
        return mappedFile(version).toString();
    }

    public void deleteMapped(ResidentVersion version) {
        thread.startEvenIfSkipping(
                () -> FileUtils.deleteQuietly(mappedFile(version).toFile()));
    }

    /** Comes once a checkpoint is in the journal, which ends all that earlier starts left. */
    public void keep(Set<String> names) {
        Set<String> unused = new HashSet<>(kept);
        unused.addAll(inherited.takeUnclaimed());
        unused.removeAll(users.keySet());
        kept = names;
        delete(unused);
    }

    /** A finished run is answered from the journal, and needs only those that the checkpoint names. */
    public void onFinished() {
        thread.skipJobs();
        Set<String> unused = new HashSet<>(users.keySet());
        unused.addAll(inherited.takeUnclaimed());
        delete(unused);
    }

    /** For either data thread. */
    Payload read(VersionBytes bytes) {
        if (bytes.onHeap() != null) {
            return bytes.onHeap();
        }
        String name = bytes.version().storedCopyName();
        List<byte[]> chunks = new ArrayList<>();
        if (!files.read(name, chunks::add)) {
            throw new OffloadException("the stored copy " + name + " of a resident is missing or damaged."
                    + " Resume the run, and it is computed again.");
        }
        return Payload.of(chunks);
    }

    /** A copy is deleted only once the journal is on disk up to the one that replaces it. */
    private void delete(Set<String> names) {
        List<String> unkept =
                names.stream().filter(name -> !kept.contains(name)).toList();
        if (!unkept.isEmpty()) {
            thread.startEvenIfSkipping(() -> {
                forceJournal.run();
                unkept.forEach(files::delete);
            });
        }
    }

    private Path mappedFile(ResidentVersion version) {
        return mappedFolder.resolve("version" + version.id());
    }

    private void writeElements(ResidentVersion version, Payload value) {
        Path file = mappedFile(version);
        try {
            Disk.createPrivateFolder(mappedFolder);
            try (OutputStream out = Files.newOutputStream(file)) {
                int skipped = requireNonNull(version.array()).prefix().length;
                for (byte[] chunk : value.chunks()) {
                    int from = Math.min(skipped, chunk.length);
                    out.write(chunk, from, chunk.length - from);
                    skipped -= from;
                }
            }
        } catch (IOException e) {
            throw new OffloadException("a resident cannot be written to " + file + " for mapping: " + e, e);
        }
    }
}
