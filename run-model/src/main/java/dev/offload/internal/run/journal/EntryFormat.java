package dev.offload.internal.run.journal;

import static java.util.Objects.requireNonNull;

import dev.offload.internal.api.TaskFailure;
import dev.offload.internal.recovery.Payload;
import dev.offload.internal.recovery.RankId;
import dev.offload.internal.store.objects.BlobRef;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of the journal's records, as docs/journal-format.md describes them. Every later release must read them, so
 * a kind keeps its number, and a record only ever gains fields at its end. A reader passes over what it does not know.
 */
@SuppressWarnings("EnumOrdinal") // Those enums say that their order is stored.
public final class EntryFormat {
    /** A bound on one record: its texts and its inline value are bounded. */
    public static final int MAX_ENTRY_BYTES = 400_000;

    private static final byte NOT_KEPT = 0;
    private static final byte INLINE = 1;
    private static final byte IN_BLOB = 2;
    private static final byte DIGEST_ONLY = 3;

    private EntryFormat() {}

    public static void write(ByteBuffer out, Entry entry) {
        int start = out.position();
        out.putInt(0);
        writeFields(out, entry);
        out.putInt(start, out.position() - start - Integer.BYTES);
    }

    /** Reads the records of one frame. */
    public static void readFrame(ByteBuffer frame, Consumer<Entry> entries) {
        frame.getLong(); // The wall-clock time, which resuming does not need.
        while (frame.hasRemaining()) {
            int length = frame.getInt();
            int end = frame.position() + length;
            int frameEnd = frame.limit();
            Entry entry = readFields(frame.limit(end));
            frame.limit(frameEnd).position(end);
            if (entry != null) {
                entries.accept(entry);
            }
        }
    }

    public static Entry read(ByteBuffer in) {
        in.getInt();
        return requireNonNull(readFields(in));
    }

    private static void writeFields(ByteBuffer out, Entry entry) {
        if (entry instanceof Entry.Called e) {
            putKey(begin(out, 1).putLong(e.task()), e.key()).putInt(e.method());
            Texts.put(out, e.label());
            if (e.parent() != 0) {
                out.putLong(e.parent());
            }
        } else if (entry instanceof Entry.Dispatched e) {
            putRank(begin(out, 2).putLong(e.task()), e.rank())
                    .putInt(e.number())
                    .putLong(e.bytes());
        } else if (entry instanceof Entry.Completed e) {
            putRank(putKey(begin(out, 3).putLong(e.task()), e.key()), e.rank()).putLong(e.elapsedNanos());
            putStored(out, e.result()).putInt(e.files());
        } else if (entry instanceof Entry.Failed e) {
            putFailure(putKey(begin(out, 4).putLong(e.task()), e.key()), e.failure());
        } else if (entry instanceof Entry.Dropped e) {
            begin(out, 5).putLong(e.task());
        } else if (entry instanceof Entry.Retried e) {
            putRank(begin(out, 6).putLong(e.task()), e.rank());
        } else if (entry instanceof Entry.Replayed e) {
            putFlag(putRank(begin(out, 7).putLong(e.task()), e.rank()), e.charged());
        } else if (entry instanceof Entry.Saved e) {
            putStored(putKey(begin(out, 8).putLong(e.task()), e.key()), e.progress());
        } else if (entry instanceof Entry.Published e) {
            putTexts(putKey(begin(out, 9).putLong(e.task()), e.key()), e.path(), e.digest());
        } else if (entry instanceof Entry.Noted e) {
            putStored(putKey(begin(out, 10).putLong(e.id()), e.key()), e.value());
        } else if (entry instanceof Entry.Checkpointed e) {
            putStored(begin(out, 11).putLong(e.nextId()), e.state()).putLong(e.number());
        } else if (entry instanceof Entry.Opened e) {
            putFlag(putTexts(begin(out, 12), e.classPathDigest()), e.byNewHost())
                    .putInt(e.origin().format())
                    .putInt(e.origin().runtime());
        } else if (entry instanceof Entry.MethodNamed e) {
            putTexts(begin(out, 13).putInt(e.method()), e.name(), e.signature())
                    .putLong(e.earlierCalls())
                    .putLong(e.codeDigest());
        } else if (entry instanceof Entry.RankJoined e) {
            putFlag(putTexts(putRank(begin(out, 14), e.rank()), e.node()), e.replacement());
        } else if (entry instanceof Entry.RankLost e) {
            putTexts(putRank(begin(out, 15), e.rank()), e.node(), e.cause());
        } else if (entry instanceof Entry.Finished) {
            begin(out, 16);
        } else if (entry instanceof Entry.DependsOn e) {
            begin(out, 17).putLong(e.task()).putInt(e.inputs().size());
            e.inputs().forEach(out::putLong);
        } else if (entry instanceof Entry.RankLeft e) {
            putTexts(putRank(begin(out, 18), e.rank()), e.node());
        } else if (entry instanceof Entry.Resized e) {
            begin(out, 19).putInt(e.ranks());
        } else if (entry instanceof Entry.Migrating e) {
            putRank(putRank(begin(out, 20), e.from()), e.to());
        } else if (entry instanceof Entry.Rebuilding e) {
            begin(out, 21).putLong(e.task());
        } else if (entry instanceof Entry.ResidentStored e) {
            begin(out, 22).putLong(e.version()).putLong(e.bytes());
        } else if (entry instanceof Entry.Kept e) {
            putTexts(begin(out, 23), e.snapshot());
        } else if (entry instanceof Entry.Moved e) {
            putFlag(putRank(begin(out, 24).putLong(e.version()), e.rank()).putLong(e.bytes()), e.toHost());
        } else if (entry instanceof Entry.Assumed e) {
            putTexts(
                    begin(out, 25).put((byte) e.premise().kind().ordinal()),
                    e.premise().name(),
                    e.digest());
        } else if (entry instanceof Entry.Voided e) {
            begin(out, 27).putLong(e.task());
        } else if (entry instanceof Entry.FileNamed e) {
            putTexts(putKey(begin(out, 26).putLong(e.task()), e.key()), e.path(), e.stamp(), e.digest())
                    .put((byte) e.use().ordinal());
        } else {
            throw new IllegalArgumentException("no format for " + entry);
        }
    }

    private static @Nullable Entry readFields(ByteBuffer in) {
        return switch (in.get()) {
            case 1 -> new Entry.Called(in.getLong(), getKey(in), in.getInt(), Texts.get(in), getLongOrZero(in));
            case 2 -> new Entry.Dispatched(in.getLong(), getRank(in), in.getInt(), getLongOrZero(in));
            case 3 ->
                new Entry.Completed(in.getLong(), getKey(in), getRank(in), in.getLong(), getStored(in), in.getInt());
            case 4 -> new Entry.Failed(in.getLong(), getKey(in), getFailure(in));
            case 5 -> new Entry.Dropped(in.getLong());
            case 6 -> new Entry.Retried(in.getLong(), getRank(in));
            case 7 -> new Entry.Replayed(in.getLong(), getRank(in), in.get() != 0);
            case 8 -> new Entry.Saved(in.getLong(), getKey(in), getStored(in));
            case 9 -> new Entry.Published(in.getLong(), getKey(in), Texts.get(in), Texts.get(in));
            case 10 -> new Entry.Noted(in.getLong(), getKey(in), getStored(in));
            case 11 -> new Entry.Checkpointed(in.getLong(), getStored(in), getLongOrZero(in));
            case 12 ->
                new Entry.Opened(
                        Texts.get(in),
                        in.get() != 0,
                        in.hasRemaining() ? new Origin(in.getInt(), in.getInt()) : Origin.FORMAT_ONE);
            case 13 ->
                new Entry.MethodNamed(in.getInt(), Texts.get(in), Texts.get(in), getLongOrZero(in), getLongOrZero(in));
            case 14 -> new Entry.RankJoined(getRank(in), Texts.get(in), in.hasRemaining() && in.get() != 0);
            case 15 -> new Entry.RankLost(getRank(in), Texts.get(in), Texts.get(in));
            case 16 -> new Entry.Finished();
            case 17 ->
                new Entry.DependsOn(
                        in.getLong(),
                        IntStream.range(0, in.getInt())
                                .mapToObj(i -> in.getLong())
                                .toList());
            case 18 -> new Entry.RankLeft(getRank(in), Texts.get(in));
            case 19 -> new Entry.Resized(in.getInt());
            case 20 -> new Entry.Migrating(getRank(in), getRank(in));
            case 21 -> new Entry.Rebuilding(in.getLong());
            case 22 -> new Entry.ResidentStored(in.getLong(), in.getLong());
            case 23 -> new Entry.Kept(Texts.get(in));
            case 24 -> new Entry.Moved(in.getLong(), getRank(in), in.getLong(), in.get() != 0);
            case 25 -> new Entry.Assumed(new Premise(Premise.Kind.values()[in.get()], Texts.get(in)), Texts.get(in));
            case 26 ->
                new Entry.FileNamed(
                        in.getLong(),
                        getKey(in),
                        Texts.get(in),
                        Texts.get(in),
                        Texts.get(in),
                        Entry.FileNamed.Use.values()[in.get()]);
            case 27 -> new Entry.Voided(in.getLong());
            default -> null;
        };
    }

    /** For a field that earlier records lack. */
    private static long getLongOrZero(ByteBuffer in) {
        return in.hasRemaining() ? in.getLong() : 0;
    }

    private static ByteBuffer begin(ByteBuffer out, int kind) {
        return out.put((byte) kind);
    }

    private static ByteBuffer putFlag(ByteBuffer out, boolean flag) {
        return out.put((byte) (flag ? 1 : 0));
    }

    private static ByteBuffer putTexts(ByteBuffer out, String... texts) {
        for (String text : texts) {
            Texts.put(out, text);
        }
        return out;
    }

    private static ByteBuffer putKey(ByteBuffer out, Key key) {
        return out.putLong(key.high()).putLong(key.low());
    }

    private static Key getKey(ByteBuffer in) {
        return new Key(in.getLong(), in.getLong());
    }

    private static ByteBuffer putRank(ByteBuffer out, RankId rank) {
        return out.putInt(rank.number()).putInt(rank.incarnation());
    }

    private static RankId getRank(ByteBuffer in) {
        return new RankId(in.getInt(), in.getInt());
    }

    private static ByteBuffer putStored(ByteBuffer out, Stored stored) {
        if (stored instanceof Stored.Inline inline) {
            out.put(INLINE).putInt((int) inline.bytes().length());
            inline.bytes().chunks().forEach(out::put);
            return out;
        }
        if (stored instanceof Stored.InBlob inBlob) {
            BlobRef blob = inBlob.blob();
            return out.put(IN_BLOB)
                    .putInt(blob.segment())
                    .putLong(blob.number())
                    .putLong(blob.length())
                    .putInt(blob.crc());
        }
        long digest = ((Stored.NotKept) stored).digest();
        return digest == 0 ? out.put(NOT_KEPT) : out.put(DIGEST_ONLY).putLong(digest);
    }

    private static Stored getStored(ByteBuffer in) {
        return switch (in.get()) {
            case INLINE -> {
                byte[] bytes = new byte[in.getInt()];
                in.get(bytes);
                yield new Stored.Inline(Payload.of(bytes));
            }
            case IN_BLOB -> new Stored.InBlob(new BlobRef(in.getInt(), in.getLong(), in.getLong(), in.getInt()));
            case DIGEST_ONLY -> new Stored.NotKept(in.getLong());
            default -> new Stored.NotKept(0);
        };
    }

    private static void putFailure(ByteBuffer out, TaskFailure failure) {
        List<Integer> ranks = failure.ranks().stream().limit(10_000).toList();
        putTexts(out, failure.task(), failure.what()).putInt(failure.attempts()).putInt(ranks.size());
        ranks.forEach(out::putInt);
        putTexts(out, failure.remoteClass(), failure.remoteMessage(), failure.remoteStack());
    }

    private static TaskFailure getFailure(ByteBuffer in) {
        return new TaskFailure(
                Texts.get(in),
                Texts.get(in),
                in.getInt(),
                IntStream.range(0, in.getInt()).mapToObj(i -> in.getInt()).toList(),
                Texts.get(in),
                Texts.get(in),
                Texts.get(in));
    }
}
