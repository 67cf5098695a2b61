package dev.offload.internal.runtime.multihost;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import dev.offload.OffloadException;
import dev.offload.internal.recovery.Payload;
import dev.offload.internal.run.journal.Entry;
import dev.offload.internal.run.journal.EntryReader;
import dev.offload.internal.run.journal.EntryWriter;
import dev.offload.internal.runtime.journal.JournalWriter;
import dev.offload.internal.runtime.stored.InlineLimits;
import dev.offload.internal.store.FolderStorage;
import dev.offload.internal.store.objects.NamedBlobs;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A host's side of the checkpoints that all hosts take together. Each stores a draft, and only when all have does any
 * put it in its journal, which frees the checkpoint before it. So after a kill, either all have the draft, and those
 * that had not yet used it do so now, or none has used it.
 */
final class JointCheckpoints {
    /** A file's text is lines: a checkpoint's number; and for the draft, the next id and the residents that it keeps. */
    private static final String DRAFT = "draft";

    private static final String TAKEN = "taken";
    private static final String STATE = "state";
    private static final long NOTHING_TO_STORE = -1;

    private final NamedBlobs files;
    private long taken;

    JointCheckpoints(FolderStorage store) {
        files = store.jointCheckpoint();
        taken = numberIn(TAKEN);
    }

    /** How many joint checkpoints are in this host's journal, or were. */
    long taken() {
        return taken;
    }

    /** The newest that this host has, taken or drafted. */
    long newest() {
        return Math.max(taken, numberIn(DRAFT));
    }

    /** {@code nextId} is empty if the journal already begins with this state. */
    void prepare(OptionalLong nextId, Payload state, List<Entry.Kept> residents) {
        files.put(STATE, state.chunks());
        write(
                DRAFT,
                Stream.concat(
                        Stream.of(taken + 1, nextId.orElse(NOTHING_TO_STORE)),
                        residents.stream().map(JointCheckpoints::lineOf)));
    }

    void markTaken() {
        write(TAKEN, Stream.of(++taken));
        files.delete(STATE);
    }

    /** For good: a later draft with its number would be of another place in the program. */
    void discard() {
        write(DRAFT, Stream.of(taken));
        files.delete(STATE);
    }

    /** Does what the host was killed before doing. Doing it twice does no harm. */
    void takeInto(Supplier<JournalWriter> journal, long leastNextId) {
        List<String> draft = read(DRAFT);
        long nextId = Long.parseLong(draft.get(1));
        List<byte[]> state = new ArrayList<>();
        if (!files.read(STATE, state::add)) {
            throw new OffloadException("the last checkpoint of this host is damaged, and the other hosts have gone on"
                    + " from theirs. Start over with --fresh.");
        }
        if (nextId != NOTHING_TO_STORE) {
            try (JournalWriter writer = journal.get()) {
                writer.checkpoint(
                        Math.max(nextId, leastNextId),
                        Payload.of(state),
                        draft.stream().skip(2).map(JointCheckpoints::residentOf).toList());
            }
        }
        markTaken();
    }

    /** Its name, and its record in hex. Format 1 has the name alone. */
    private static String lineOf(Entry.Kept resident) {
        ByteBuffer record = ByteBuffer.allocate(2 * InlineLimits.VERSION_BYTES).order(ByteOrder.LITTLE_ENDIAN);
        new EntryWriter(record).write(resident);
        return resident.name() + " " + HexFormat.of().formatHex(record.array(), 0, record.position());
    }

    private static Entry.Kept residentOf(String line) {
        String[] words = line.split(" ", -1);
        return words.length == 1
                ? new Entry.Kept(line, null)
                : (Entry.Kept) requireNonNull(EntryReader.read(
                        ByteBuffer.wrap(HexFormat.of().parseHex(words[1])).order(ByteOrder.LITTLE_ENDIAN)));
    }

    private long numberIn(String file) {
        return read(file).stream().findFirst().map(Long::valueOf).orElse(0L);
    }

    private List<String> read(String file) {
        StringBuilder text = new StringBuilder();
        return files.read(file, chunk -> text.append(new String(chunk, US_ASCII)))
                ? text.toString().lines().toList()
                : List.of();
    }

    private void write(String file, Stream<Object> lines) {
        files.put(
                file,
                List.of(lines.map(line -> line + "\n")
                        .collect(Collectors.joining())
                        .getBytes(US_ASCII)));
    }
}
