package dev.offload.internal.run.logs;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** Writes one rank's log and its index. A run does not fail for want of a log. Safe for many threads. */
public final class RankLog {
    private static final int MOST_TAIL_BYTES = 256 << 10;

    private final Path file;
    private final long limitBytes;
    private final Map<LogStream, Passage> ofRank = new EnumMap<>(LogStream.class);
    private final Map<LogStream, Passage> ofCommand = new EnumMap<>(LogStream.class);
    private @Nullable OutputStream log;
    private @Nullable OutputStream index;
    private @Nullable Passage lastWritten;
    private long offset;
    private boolean closed;

    /** The limit is for each stream of one attempt. */
    public RankLog(Path file, long limitBytes) {
        this.file = file;
        this.limitBytes = limitBytes;
    }

    /** What the rank's own stream has from now on is this owner's. */
    public synchronized void begin(LogStream stream, LogOwner owner) {
        Optional.ofNullable(ofRank.put(stream, new Passage(stream, owner))).ifPresent(Passage::finish);
    }

    /** The same, and so is what it has had since it was last somebody's. */
    public synchronized void claim(LogStream stream, LogOwner owner) {
        Passage passage = ofRank.get(stream);
        if (passage == null || passage.start < 0 || !passage.owner.isNobody()) {
            begin(stream, owner);
        } else {
            passage.owner = owner;
            lastWritten = null;
            append(passage, new byte[0], 0, 0);
        }
    }

    public synchronized void write(LogStream stream, byte[] bytes, int from, int length) {
        ofRank.computeIfAbsent(stream, first -> new Passage(stream, LogOwner.NOBODY))
                .write(bytes, from, length);
    }

    /** For a command's stream, which is apart from the rank's. */
    public synchronized void writeOfCommand(LogStream stream, LogOwner owner, byte[] bytes, int length) {
        ofCommand.computeIfAbsent(stream, first -> new Passage(stream, owner)).write(bytes, 0, length);
    }

    public synchronized void endCommand() {
        ofCommand.values().forEach(Passage::finish);
        ofCommand.clear();
    }

    public synchronized void close() {
        endCommand();
        ofRank.values().forEach(Passage::finish);
        ofRank.clear();
        closed = true;
        IOUtils.closeQuietly(log, index);
    }

    private void append(Passage passage, byte[] bytes, int from, int length) {
        if (closed) {
            return;
        }
        try {
            if (log == null || index == null) {
                log = new FileOutputStream(file.toFile(), true);
                index = new FileOutputStream(IndexLine.indexOf(file).toFile(), true);
                // An earlier start of the host had a rank of the same name.
                offset = Files.size(file);
            }
            passage.start = passage.start < 0 ? offset : passage.start;
            if (passage != lastWritten) {
                lastWritten = passage;
                index.write(
                        new IndexLine(offset, passage.start, passage.stream, passage.owner, System.currentTimeMillis())
                                .text()
                                .getBytes(US_ASCII));
            }
            log.write(bytes, from, length);
            offset += length;
        } catch (IOException diskIsFull) {
            // The offsets would be wrong from here on.
            closed = true;
        }
    }

    /** Its start goes to the log at once. Beyond the limit, its end is held until it is finished. */
    private final class Passage {
        final LogStream stream;
        LogOwner owner;
        long start = -1;
        private final int tailBytes = (int) Math.min(MOST_TAIL_BYTES, limitBytes / 2);
        private byte[] tail = {};
        private long total;

        Passage(LogStream stream, LogOwner owner) {
            this.stream = stream;
            this.owner = owner;
        }

        void write(byte[] bytes, int from, int length) {
            int head = (int) Math.max(0, Math.min(length, limitBytes - tailBytes - total));
            total += length;
            if (head > 0) {
                append(this, bytes, from, head);
            }
            if (head < length) {
                int fresh = Math.min(length - head, tailBytes);
                int kept = Math.min(tail.length, tailBytes - fresh);
                byte[] next = kept + fresh == tail.length ? tail : new byte[kept + fresh];
                System.arraycopy(tail, tail.length - kept, next, 0, kept);
                System.arraycopy(bytes, from + length - fresh, next, kept, fresh);
                tail = next;
            }
        }

        void finish() {
            if (total > limitBytes) {
                byte[] notice = ("\n[offload: " + (total - limitBytes)
                                + " bytes are left out here, because of log-limit]\n")
                        .getBytes(US_ASCII);
                append(this, notice, 0, notice.length);
            }
            if (tail.length > 0) {
                append(this, tail, 0, tail.length);
            }
        }
    }
}
