package dev.offload.internal.store;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;

/** The names of the files in a store's folder. */
record Layout(Path folder) {
    Path manifest() {
        return folder.resolve("manifest");
    }

    Path snapshots() {
        return folder.resolve("snapshots");
    }

    Path jointCheckpoint() {
        return folder.resolve("joint");
    }

    Path draftManifest() {
        return folder.resolve("manifest.new");
    }

    Path segment(int segment) {
        String digits = Integer.toString(segment);
        return folder.resolve("0".repeat(Math.max(0, 6 - digits.length())) + digits);
    }

    Path draftSegment() {
        return folder.resolve("segment.new");
    }

    /** Chronicle names the file after its clock, which stands still at the epoch. */
    Path queue(int segment) {
        return segment(segment).resolve("19700101F.cq4");
    }

    /** Names the folder of the segment's live queue, while that is on a local disk. */
    Path localQueuePointer(int segment) {
        return segment(segment).resolve("local");
    }

    Path count(int segment) {
        return countIn(segment(segment));
    }

    static Path countIn(Path segmentFolder) {
        return segmentFolder.resolve("count");
    }

    Path blob(int segment, long number) {
        return segment(segment).resolve(number + ".blob");
    }

    /** The numbers of the segments whose folders exist, in ascending order. */
    List<Integer> listSegments() throws IOException {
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
