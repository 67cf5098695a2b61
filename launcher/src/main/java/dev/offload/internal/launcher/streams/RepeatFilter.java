package dev.offload.internal.launcher.streams;

import dev.offload.internal.common.launch.OutputMessage;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.DataOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.List;

/**
 * Takes out of a host's standard output what its earlier launches have written. A line is passed on as often as the
 * launch that wrote it most often did, so that one changed line, or another order, repeats no other. A long line
 * counts as several, and a checkpoint ends one. Safe for many threads.
 */
final class RepeatFilter implements Closeable {
    private static final int LONGEST_LINE = 64 * 1024;

    private final Path file;
    private final boolean showsPrompts;
    private final ByteSink target;
    private final Runnable onDifference;
    private final ByteArrayOutputStream line = new ByteArrayOutputStream();
    private final ByteArrayOutputStream fresh = new ByteArrayOutputStream();
    private WrittenLines earlier;
    private DataOutputStream current;
    /** How much of the line is on the target already. */
    private int passed;
    /** The start of a line that is on the target, and whose host died before its end. */
    private byte[] cutOff = new byte[0];

    private long restored;
    private boolean differed;

    /**
     * Keeps its record in the file, and in one beside it.
     *
     * @param showsPrompts whether somebody may wait to see an unfinished line, though it could turn out a repeat
     * @param onDifference run at most once for each launch
     */
    RepeatFilter(Path file, boolean showsPrompts, ByteSink target, Runnable onDifference) throws IOException {
        this.file = file;
        this.showsPrompts = showsPrompts;
        this.target = target;
        this.onDifference = onDifference;
        earlier = new WrittenLines(Files.createFile(file));
        current = startRecord();
    }

    synchronized void write(byte[] bytes, int length) throws IOException {
        for (int start = 0, end = 0; start < length; start = end) {
            int limit = Math.min(length, start + LONGEST_LINE - line.size());
            do {
                end++;
            } while (end < limit && bytes[end - 1] != '\n');
            line.write(bytes, start, end - start);
            if (bytes[end - 1] == '\n' || line.size() == LONGEST_LINE) {
                endLine();
            }
        }
        if (line.size() > 0 && (passed > 0 || earlier.isEmpty() || (showsPrompts && differed))) {
            byte[] start = line.toByteArray();
            if (!startsWith(cutOff, start)) {
                pass(start);
            }
        }
        flush();
    }

    synchronized void onCheckpoint(long hash) throws IOException {
        endLine();
        earlier.onCheckpoint(WrittenLines.checkpointEntry(hash));
        current.writeLong(WrittenLines.checkpointEntry(hash));
        flush();
    }

    /** The hash is 0 if there was no checkpoint to restore. */
    synchronized void onRestore(long hash) throws IOException {
        endLine();
        if (hash != 0 && hash != restored) {
            restored = hash;
            earlier.skipTo(WrittenLines.checkpointEntry(hash));
            current.writeLong(WrittenLines.checkpointEntry(hash));
        }
        flush();
    }

    /** Between two launches. */
    synchronized void startOver() throws IOException {
        if (passed > 0) {
            cutOff = line.toByteArray();
        }
        line.reset();
        passed = 0;
        restored = 0;
        differed = false;
        earlier.copyRestTo(current);
        close();
        Files.move(nextFile(), file, StandardCopyOption.REPLACE_EXISTING);
        earlier = new WrittenLines(file);
        current = startRecord();
    }

    /** After a launch in which {@code main} has ended by itself. */
    synchronized void finish(boolean succeeded) throws IOException {
        endLine();
        flush();
        if (succeeded && (!earlier.isEmpty() || cutOff.length > 0)) {
            differ();
        }
    }

    @Override
    public void close() throws IOException {
        earlier.close();
        current.close();
    }

    private void endLine() throws IOException {
        if (line.size() > 0) {
            byte[] whole = line.toByteArray();
            long entry = WrittenLines.lineEntry(OutputMessage.hash(List.of(whole)));
            current.writeLong(entry);
            if (!earlier.take(entry) || passed > 0) {
                pass(whole);
            }
            if (earlier.cameOutOfOrder()) {
                differ();
            }
            line.reset();
            passed = 0;
        }
    }

    private void pass(byte[] start) {
        if (startsWith(start, cutOff)) {
            passed += cutOff.length;
        } else {
            differ();
            fresh.write('\n');
        }
        cutOff = new byte[0];
        fresh.write(start, passed, start.length - passed);
        passed = start.length;
    }

    private void differ() {
        if (!differed) {
            differed = true;
            onDifference.run();
        }
    }

    private void flush() throws IOException {
        target.accept(fresh.toByteArray(), fresh.size());
        fresh.reset();
    }

    private DataOutputStream startRecord() throws IOException {
        return new DataOutputStream(
                new BufferedOutputStream(new FileOutputStream(nextFile().toFile())));
    }

    private Path nextFile() {
        return file.resolveSibling(file.getFileName() + ".next");
    }

    private static boolean startsWith(byte[] bytes, byte[] prefix) {
        return bytes.length >= prefix.length && Arrays.equals(bytes, 0, prefix.length, prefix, 0, prefix.length);
    }
}
