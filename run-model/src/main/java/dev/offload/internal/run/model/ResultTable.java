package dev.offload.internal.run.model;

import com.dynatrace.hash4j.hashing.Hashing;
import dev.offload.internal.recovery.Payload;
import dev.offload.internal.run.journal.Stored;
import dev.offload.internal.store.objects.BlobRef;
import java.util.zip.CRC32C;

/** The latest result of each task, as far as two runs can be compared by it. A task that is called again keeps it. */
public final class ResultTable {
    private static final int KEPT = 1;
    private static final int NOT_KEPT = 2;

    private static final Stored.Handler<Integer> CRC = new Stored.Handler<>() {
        @Override
        public Integer onInline(Payload bytes) {
            CRC32C crc = new CRC32C();
            bytes.chunks().forEach(crc::update);
            return (int) crc.getValue();
        }

        @Override
        public Integer onBlob(BlobRef blob) {
            return blob.crc();
        }

        @Override
        public Integer onReference(Stored.Reference value) {
            return Long.hashCode(value.digest());
        }

        @Override
        public Integer onMembers(Stored.Members result) {
            return result.large().values().stream()
                    .map(this::onReference)
                    .reduce(result.small().accept(this), (all, next) -> 31 * all + next);
        }

        @Override
        public Integer onNotKept(long digest) {
            return 0;
        }
    };

    private final Column kinds = new Column();
    private final Column checksums = new Column();
    /** Of the output files of its latest attempt. */
    private final Column fileChecksums = new Column();

    private final Column ranAgain = new Column();

    public boolean has(long task) {
        return kinds.get(task) != 0;
    }

    /** Whether it has a result, and opted out of keeping that. */
    public boolean isUnkept(long task) {
        return kinds.get(task) == NOT_KEPT;
    }

    /** Covers the result's bytes, if they were kept, and the content of its output files. */
    public long checksumOf(long task) {
        return (fileChecksums.get(task) << Integer.SIZE) | Integer.toUnsignedLong(checksums.getInt(task));
    }

    /** Whether it was sent to a rank although its result was in the journal. A rebuild does not count. */
    public boolean ranAgain(long task) {
        return ranAgain.get(task) != 0;
    }

    void onSent(long task) {
        fileChecksums.set(task, 0);
        if (kinds.get(task) == KEPT) {
            ranAgain.set(task, 1);
        }
    }

    void onPublished(long task, String digest) {
        int withEarlier = Hashing.xxh3_64().hashCharsToInt(fileChecksums.get(task) + digest);
        fileChecksums.set(task, withEarlier);
    }

    void onCompleted(long task, Stored result) {
        kinds.set(task, result instanceof Stored.NotKept ? NOT_KEPT : KEPT);
        checksums.set(task, result.accept(CRC));
    }
}
