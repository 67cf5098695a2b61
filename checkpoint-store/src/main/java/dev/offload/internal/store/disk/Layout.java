package dev.offload.internal.store.disk;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;

/** The names of the files in a store's folder. */
public record Layout(Path folder) {
    public Path manifest() {
        return folder.resolve("manifest");
    }

    public Path snapshots() {
        return folder.resolve("snapshots");
    }

    public Path jointCheckpoint() {
        return folder.resolve("joint");
    }

    public Path draftManifest() {
        return folder.resolve("manifest.new");
    }

    public Path segment(int segment) {
        String digits = Integer.toString(segment);
        return folder.resolve("0".repeat(Math.max(0, 6 - digits.length())) + digits);
    }

    public Path draftSegment() {
        return folder.resolve("segment.new");
    }

    /** Chronicle names the file after its clock, which stands still at the epoch. */
    public Path queue(int segment) {
        return segment(segment).resolve("19700101F.cq4");
    }

    /** Names the folder of the segment's live queue, while that is on a local disk. */
    public Path localQueuePointer(int segment) {
        return segment(segment).resolve("local");
    }

    public Path count(int segment) {
        return countIn(segment(segment));
    }

    public static Path countIn(Path segmentFolder) {
        return segmentFolder.resolve("count");
    }

    public Path blob(int segment, long number) {
        return segment(segment).resolve(number + ".blob");
    }

    /** The numbers of the segments whose folders exist, in ascending order. */
    public List<Integer> listSegments() throws IOException {
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.map(PathUtils::getFileNameString)
                    .filter(name -> name.matches("\\d{6,9}"))
                    .map(Integer::valueOf)
                    .sorted()
                    .toList();
        } catch (NoSuchFileException absent) {
            return List.of();
        }
    }
}
