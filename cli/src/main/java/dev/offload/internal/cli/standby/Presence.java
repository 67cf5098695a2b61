package dev.offload.internal.cli.standby;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.offload.internal.common.launch.Epochs;
import dev.offload.internal.common.nodes.ThisNode;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** A file that a waiting standby keeps changing, so that the run knows whom it can be handed over to, and how long it may be silent. */
final class Presence implements AutoCloseable {
    private static final String PREFIX = "waiting-";
    private static final int POLLS = 20;
    private static final long POLL_MILLIS = 100;

    private final Path file;
    private final Duration longestSilence;
    private long beats;

    Presence(Epochs epochs, Duration longestSilence) {
        this.longestSilence = longestSilence;
        file = epochs.folder().resolve(PREFIX + UUID.randomUUID());
        file.toFile().deleteOnExit();
    }

    void renew() throws IOException {
        try (RandomAccessFile out = new RandomAccessFile(file.toFile(), "rw")) {
            out.write((ThisNode.name() + " " + longestSilence.toMillis() + " " + ++beats + "\n").getBytes(UTF_8));
        }
    }

    @Override
    public void close() {
        file.toFile().delete();
    }

    /** The nodes of the standbys that are seen to live, within a moment. */
    static List<String> findLiving(Epochs epochs) throws IOException, InterruptedException {
        Map<Path, String> before = readAll(epochs);
        for (int poll = 0; poll < POLLS && !before.isEmpty(); poll++) {
            Thread.sleep(POLL_MILLIS);
            List<String> nodes = readAll(epochs).entrySet().stream()
                    .filter(now -> !now.getValue().equals(before.get(now.getKey()))
                            && now.getValue().contains(" "))
                    .map(now -> now.getValue().split(" ", 2)[0])
                    .distinct()
                    .toList();
            if (!nodes.isEmpty()) {
                return nodes;
            }
        }
        return List.of();
    }

    /** Reads the files again and again. That of a standby that was killed stays, and counts no longer. */
    static final class Reader {
        static final int MOST_UNCHANGED_READS = 60;

        private final Epochs epochs;
        private Map<String, Integer> unchangedReads = Map.of();

        Reader(Epochs epochs) {
            this.epochs = epochs;
        }

        /** That of the least patient standby. */
        Optional<Duration> longestSilence() throws IOException {
            Map<String, Integer> before = unchangedReads;
            unchangedReads = new HashMap<>();
            for (String text : readAll(epochs).values()) {
                unchangedReads.put(text, before.getOrDefault(text, -1) + 1);
            }
            return unchangedReads.entrySet().stream()
                    .filter(file -> file.getValue() < MOST_UNCHANGED_READS)
                    .map(Map.Entry::getKey)
                    .filter(text -> text.matches("\\S+ \\d{1,15} \\d+\n"))
                    .map(text -> Duration.ofMillis(Long.parseLong(text.split(" ", -1)[1])))
                    .min(Comparator.naturalOrder());
        }
    }

    private static Map<Path, String> readAll(Epochs epochs) throws IOException {
        Map<Path, String> texts = new HashMap<>();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(epochs.folder(), PREFIX + "*")) {
            for (Path file : files) {
                try {
                    texts.put(file, new String(Files.readAllBytes(file), UTF_8));
                } catch (NoSuchFileException left) {
                    // It has ended.
                }
            }
        }
        return texts;
    }
}
