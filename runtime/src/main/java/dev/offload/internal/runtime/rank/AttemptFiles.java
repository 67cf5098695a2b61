package dev.offload.internal.runtime.rank;

import static java.util.Objects.requireNonNull;

import dev.offload.internal.run.files.Disk;
import dev.offload.internal.run.files.FileDigest;
import dev.offload.internal.run.files.FileReplacement;
import dev.offload.internal.run.files.FolderDigest;
import dev.offload.internal.runtime.protocol.StagedFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.jspecify.annotations.Nullable;

/** The scratch folder and the output files of one attempt. Nothing touches the disk until the task asks. */
final class AttemptFiles {
    private final RankSetup rank;
    private final long attempt;
    private final Map<Path, Path> stagedByTarget = new LinkedHashMap<>();
    private final List<StagedFile> sealed = new ArrayList<>();
    private final Map<Path, StagedFile> sealedByTarget = new LinkedHashMap<>();
    private boolean hasStaging;

    AttemptFiles(RankSetup rank, long attempt) {
        this.rank = rank;
        this.attempt = attempt;
    }

    Path scratch() {
        return create(folderIn(rank.scratch()));
    }

    /** A folder that every node sees, and that goes when the attempt ends. */
    Path sharedScratch() {
        hasStaging = true;
        return create(folderIn(rank.staging()).resolve("scratch"));
    }

    /** The staged file has the target's name, because some writers choose a format by it. */
    Path stage(Path target) {
        hasStaging = true;
        Path absolute = target.toAbsolutePath().normalize();
        Path folder = folderIn(rank.staging()).resolve(String.valueOf(stagedByTarget.size()));
        return stagedByTarget.computeIfAbsent(absolute, key -> create(folder).resolve(key.getFileName()));
    }

    /** For an output that a program has written at its target. */
    void adopt(Path target) {
        stagedByTarget.put(target, target);
    }

    /** Only the first call does the work. */
    List<StagedFile> sealOutputs() throws IOException {
        if (!sealed.isEmpty()) {
            return sealed;
        }
        mergeNested();
        for (Map.Entry<Path, Path> output : stagedByTarget.entrySet()) {
            Path target = output.getKey();
            Path staged = output.getValue();
            if (!Files.isRegularFile(staged) && !Files.isDirectory(staged)) {
                throw new IOException("the task did not write its output file " + target);
            }
            sealed.add(seal(staged, target));
            // Tools write an index or a log beside their file, and it would be deleted with the attempt.
            Path folder = requireNonNull(staged.getParent());
            for (Path file : staged.equals(target) ? List.<Path>of() : Disk.entriesBelow(folder)) {
                if (Files.isRegularFile(file) && !file.startsWith(staged)) {
                    sealed.add(seal(file, target.resolveSibling(folder.relativize(file))));
                }
            }
        }
        sealed.forEach(file -> sealedByTarget.put(file.target(), file));
        return sealed;
    }

    /** What an output, or something inside one, will hold. Null for any other path. It seals the outputs. */
    @Nullable
    String digestOf(Path path) {
        try {
            sealOutputs();
            for (Path above = path; above != null; above = above.getParent()) {
                StagedFile output = sealedByTarget.get(above);
                if (output != null) {
                    Path staged = output.staged().resolve(above.relativize(path));
                    return above.equals(path)
                            ? output.digest()
                            : Files.isDirectory(staged) ? FolderDigest.whenAt(staged, path) : FileDigest.of(staged);
                }
            }
            return null;
        } catch (NoSuchFileException e) {
            throw new UncheckedIOException("its output folder has no " + path, e);
        } catch (IOException e) {
            throw new UncheckedIOException(e.getMessage(), e);
        }
    }

    void cleanUp(boolean keepOutputs) {
        delete(folderIn(rank.scratch()));
        if (hasStaging) {
            Path staging = folderIn(rank.staging());
            delete(keepOutputs && !sealed.isEmpty() ? staging.resolve("scratch") : staging);
        }
    }

    /** An output inside an output folder becomes a part of that, which is hashed and replaced as a whole. */
    private void mergeNested() throws IOException {
        List<Path> deepestFirst = stagedByTarget.keySet().stream()
                .sorted(Comparator.comparingInt(target -> -target.getNameCount()))
                .toList();
        for (Path target : deepestFirst) {
            Path folder = Stream.iterate(target.getParent(), Objects::nonNull, Path::getParent)
                    .filter(stagedByTarget::containsKey)
                    .findFirst()
                    .orElse(null);
            Path staged = requireNonNull(stagedByTarget.get(target));
            if (folder != null && Files.exists(staged)) {
                stagedByTarget.remove(target);
                Path place = requireNonNull(stagedByTarget.get(folder)).resolve(folder.relativize(target));
                if (!staged.equals(target)) {
                    FileReplacement.copyFolder(requireNonNull(staged.getParent()), requireNonNull(place.getParent()));
                } else if (!place.equals(target)) {
                    throw new IOException(
                            "the output " + target + " was written in place, inside the output folder " + folder);
                }
            }
        }
    }

    private StagedFile seal(Path staged, Path target) throws IOException {
        if (Files.isSymbolicLink(staged) && !staged.equals(target)) {
            replaceByContent(staged);
        }
        boolean replaces = !staged.equals(target) && Files.exists(target);
        if (!Files.isDirectory(staged)) {
            Disk.sync(staged);
            return new StagedFile(staged, target, FileDigest.of(staged), replaces);
        }
        for (Path entry : Disk.entriesBelow(staged)) {
            if (Files.isSymbolicLink(entry) && Files.exists(entry) && isTemporary(Files.readSymbolicLink(entry))) {
                replaceByContent(entry);
            }
        }
        Disk.syncAll(staged);
        return new StagedFile(
                staged, target, FolderDigest.whenAt(staged.toRealPath(), FileReplacement.resolve(target)), replaces);
    }

    private boolean isTemporary(Path path) {
        return path.startsWith(rank.scratch()) || path.startsWith(rank.staging());
    }

    /** The link may point into the scratch folder, which is about to go. */
    private static void replaceByContent(Path link) throws IOException {
        Path content = link.toRealPath();
        Files.delete(link);
        if (Files.isDirectory(content)) {
            FileReplacement.copyFolder(content, link);
        } else {
            Files.copy(content, link);
        }
    }

    /** Not with FileUtils, which opens a named pipe that a task has left, and waits for ever. */
    private static void delete(Path folder) {
        try {
            // Most are empty.
            if (!folder.toFile().delete() && Files.exists(folder)) {
                PathUtils.deleteDirectory(folder);
            }
        } catch (IOException e) {
            // It goes with the rank.
        }
    }

    private Path folderIn(Path parent) {
        return parent.resolve("attempt-" + attempt);
    }

    private static Path create(Path folder) {
        try {
            return Disk.createPrivateFolder(folder);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
