package dev.offload.internal.runtime.resume;

import com.dynatrace.hash4j.hashing.Hashing;
import dev.offload.internal.run.journal.Entry;
import dev.offload.internal.store.index.LongTable;
import java.nio.file.Path;
import java.util.Objects;
import java.util.stream.Stream;

/** What the tasks of earlier starts did to each file, whichever task that was. Safe for many threads. */
public final class PastFiles {
    private static final String OUTPUT = "output ";
    private static final String WRITTEN = "written ";
    private static final String STAMP = "stamp ";

    private final LongTable table;

    PastFiles(Path scratch) {
        table = new LongTable(scratch);
    }

    /** Never 0, so that it can be a value of a {@link LongTable}. */
    public static long hash(String text) {
        long hash = Hashing.xxh3_64().hashCharsToLong(text);
        return hash == 0 ? 1 : hash;
    }

    public synchronized boolean wasOutput(String path) {
        return table.get(hash(OUTPUT + path)) != 0;
    }

    public boolean wasOutputOrInOne(String path) {
        return withFoldersAbove(path).anyMatch(this::wasOutput);
    }

    static Stream<String> withFoldersAbove(String path) {
        return Stream.iterate(Path.of(path).normalize(), Objects::nonNull, Path::getParent)
                .map(Path::toString);
    }

    public synchronized boolean isLastOutput(String path, String digest) {
        return table.get(hash(OUTPUT + path)) == hash(digest);
    }

    /** Whether it changed during an attempt that was given its name. */
    public synchronized boolean wasWritten(String path) {
        return table.get(hash(WRITTEN + path)) != 0;
    }

    /** Whether it changed in any way while a host was running. */
    public synchronized boolean changedDuringRun(String path) {
        return table.get(hash(STAMP + path)) != 0 || wasOutputOrInOne(path);
    }

    public synchronized boolean isLastStamp(String path, String stamp) {
        return table.get(hash(STAMP + path)) == hash(stamp);
    }

    synchronized void onPublished(Entry.Published output) {
        table.put(hash(OUTPUT + output.path()), hash(output.digest()));
    }

    synchronized void onFileNamed(Entry.FileNamed named) {
        if (named.use() != Entry.FileNamed.Use.INPUT) {
            table.put(hash(STAMP + named.path()), hash(named.stamp()));
        }
        if (named.use() == Entry.FileNamed.Use.WRITTEN) {
            table.put(hash(WRITTEN + named.path()), 1);
        }
    }

    synchronized void clear() {
        table.close();
    }
}
