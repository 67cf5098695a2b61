package dev.offload.internal.runtime.rank;

import static java.util.Objects.requireNonNull;

import dev.offload.internal.run.files.Disk;
import dev.offload.internal.run.files.FileDigest;
import dev.offload.internal.runtime.protocol.StagedFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;

/** The scratch folder and the output files of one attempt. Nothing touches the disk until the task asks. */
final class AttemptFiles {
    private final RankSetup rank;
    private final long attempt;
    private final Map<Path, Path> stagedByTarget = new LinkedHashMap<>();

    AttemptFiles(RankSetup rank, long attempt) {
        this.rank = rank;
        this.attempt = attempt;
    }

    Path scratch() {
        return create(folderIn(rank.scratch()));
    }

    /** The staged file has the target's name, because some writers choose a format by it. */
    Path stage(Path target) {
        Path absolute = target.toAbsolutePath().normalize();
        Path folder = folderIn(rank.staging()).resolve(String.valueOf(stagedByTarget.size()));
        return stagedByTarget.computeIfAbsent(absolute, key -> create(folder).resolve(key.getFileName()));
    }

    List<StagedFile> sealOutputs() throws IOException {
        List<StagedFile> files = new ArrayList<>();
        for (Map.Entry<Path, Path> output : stagedByTarget.entrySet()) {
            Path staged = output.getValue();
            if (!Files.isRegularFile(staged)) {
                throw new IOException("the task did not write its output file " + output.getKey());
            }
            // Tools write an index or a log beside their file, and it would be deleted with the attempt.
            Path folder = requireNonNull(staged.getParent());
            try (Stream<Path> written = Files.walk(folder)) {
                for (Path file : written.filter(Files::isRegularFile).sorted().toList()) {
                    files.add(seal(file, output.getKey().resolveSibling(folder.relativize(file))));
                }
            }
        }
        return files;
    }

    private static StagedFile seal(Path staged, Path target) throws IOException {
        if (Files.isSymbolicLink(staged)) {
            // It may point into the scratch folder, which is about to go.
            Path content = staged.toRealPath();
            Files.delete(staged);
            Files.copy(content, staged);
        }
        Disk.sync(staged);
        return new StagedFile(staged, target, FileDigest.of(staged));
    }

    void cleanUp(boolean keepOutputs) {
        delete(folderIn(rank.scratch()));
        if (!keepOutputs) {
            delete(folderIn(rank.staging()));
        }
    }

    /** Not with FileUtils, which opens a named pipe that a task has left, and waits for ever. */
    private static void delete(Path folder) {
        try {
            if (Files.exists(folder)) {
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
