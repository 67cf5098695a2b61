package dev.offload.internal.launcher.streams;

import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;

/**
 * The lines that a host's earlier launches have written, and its current one has not yet. They are read from a file of
 * hashes, with the checkpoints between them, and are loaded only if the launches differ.
 */
final class WrittenLines implements Closeable {
    private final Path file;
    private final long entries;
    private final Set<Long> takenAgain = new HashSet<>();
    private DataInputStream in;
    /** The first entry that has not been passed in order. */
    private long position;

    private long linesLeft;
    /** Once a line has come out of order: the lines from the position on. */
    private long[] sorted = new long[0];
    /** At the first of each run of equal lines, how many of them have been taken. */
    private int[] taken = new int[0];

    WrittenLines(Path file) throws IOException {
        this.file = file;
        entries = Files.size(file) / Long.BYTES;
        in = openAt(0);
        countLines();
    }

    static long lineEntry(long hash) {
        return hash & ~1L;
    }

    static long checkpointEntry(long hash) {
        return hash | 1;
    }

    boolean isEmpty() {
        return linesLeft == 0;
    }

    boolean cameOutOfOrder() {
        return sorted.length > 0;
    }

    /** Strikes the line off, if it is there. */
    boolean take(long line) throws IOException {
        boolean found = !isEmpty() && ((!cameOutOfOrder() && takeNext(line)) || takeAny(line));
        linesLeft -= found ? 1 : 0;
        return found;
    }

    /** The place that the current launch gives this checkpoint is the one that counts. */
    void onCheckpoint(long checkpoint) {
        if (position < entries) {
            takenAgain.add(checkpoint);
        }
    }

    /** Leaves just the lines that followed the checkpoint, if an earlier launch took or restored it. */
    void skipTo(long checkpoint) throws IOException {
        long after = -1;
        try (DataInputStream all = openAt(0)) {
            for (long i = 0; i < entries; i++) {
                after = all.readLong() == checkpoint ? i + 1 : after;
            }
        }
        if (after >= 0) {
            position = after;
            sorted = new long[0];
            in.close();
            in = openAt(position);
            countLines();
        }
    }

    void copyRestTo(DataOutputStream out) throws IOException {
        try (DataInputStream rest = openAt(position)) {
            for (long i = position; i < entries; i++) {
                long entry = rest.readLong();
                boolean struckOff = isLine(entry)
                        ? cameOutOfOrder() && taken[firstAtLeast(entry)]-- > 0
                        : takenAgain.contains(entry);
                if (!struckOff) {
                    out.writeLong(entry);
                }
            }
        }
    }

    @Override
    public void close() throws IOException {
        in.close();
    }

    private boolean takeNext(long line) throws IOException {
        long next = position;
        long entry;
        do {
            entry = in.readLong();
            next++;
        } while (!isLine(entry));
        if (entry == line) {
            position = next;
        } else {
            load();
        }
        return entry == line;
    }

    private boolean takeAny(long line) {
        int first = firstAtLeast(line);
        boolean found =
                first < sorted.length && first + taken[first] < sorted.length && sorted[first + taken[first]] == line;
        if (found) {
            taken[first]++;
        }
        return found;
    }

    private void load() throws IOException {
        sorted = new long[Math.toIntExact(linesLeft)];
        taken = new int[sorted.length];
        try (DataInputStream rest = openAt(position)) {
            for (int count = 0; count < sorted.length; ) {
                sorted[count] = rest.readLong();
                count += isLine(sorted[count]) ? 1 : 0;
            }
        }
        Arrays.sort(sorted);
    }

    /** Lines are even, so the odd number below one is never found, and its place is that of the first. */
    private int firstAtLeast(long line) {
        return line == Long.MIN_VALUE ? 0 : -Arrays.binarySearch(sorted, line - 1) - 1;
    }

    private void countLines() throws IOException {
        linesLeft = 0;
        try (DataInputStream rest = openAt(position)) {
            for (long i = position; i < entries; i++) {
                linesLeft += isLine(rest.readLong()) ? 1 : 0;
            }
        }
    }

    private DataInputStream openAt(long entry) throws IOException {
        FileInputStream stream = new FileInputStream(file.toFile());
        stream.getChannel().position(entry * Long.BYTES);
        return new DataInputStream(new BufferedInputStream(stream));
    }

    private static boolean isLine(long entry) {
        return (entry & 1) == 0;
    }
}
