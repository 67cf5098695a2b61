package dev.offload.internal.cli.inspect;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.offload.internal.run.folder.OwnFiles;
import dev.offload.internal.store.JournalFiles;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;

/** How much room a run's files take. */
final class DiskUse {
    private static final int FILES_A_COMMAND = 100;
    private static final int BLOCK_BYTES = 512;

    private DiskUse() {}

    static long of(List<OwnFiles.Item> files) throws IOException {
        long bytes = 0;
        List<String> sparse = new ArrayList<>();
        for (OwnFiles.Item file : files) {
            if (JournalFiles.isSparse(file.path())) {
                sparse.add(file.path().toString());
            } else {
                bytes += file.length();
            }
        }
        for (int from = 0; from < sparse.size(); from += FILES_A_COMMAND) {
            bytes += allocated(sparse.subList(from, Math.min(sparse.size(), from + FILES_A_COMMAND)));
        }
        return bytes;
    }

    /** The JDK cannot tell how many blocks a file has, and the length of an almost empty queue is 80 MiB. */
    private static long allocated(List<String> files) throws IOException {
        List<String> command = new ArrayList<>(List.of("stat", "-c", "%b", "--"));
        command.addAll(files);
        // It complains of a file that a live run has just deleted, and goes on.
        Process stat = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        try (InputStream blocks = stat.getInputStream()) {
            return BLOCK_BYTES
                    * new String(blocks.readAllBytes(), US_ASCII)
                            .lines()
                            .mapToLong(Long::parseLong)
                            .sum();
        }
    }
}
