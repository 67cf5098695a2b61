package dev.offload.internal.runtime.multihost;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.offload.OffloadException;
import dev.offload.internal.recovery.Payload;
import dev.offload.internal.runtime.journal.JournalWriter;
import dev.offload.internal.store.FolderStore;
import dev.offload.internal.store.objects.NamedBlobs;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A host's side of the checkpoints that all hosts take together. Each stores a draft, and only when all have does any
 * put it in its journal, which frees the checkpoint before it. So after a kill, either all have the draft, and those
 * that had not yet used it do so now, or none has used it.
 */
final class JointCheckpoints {
    /** A file's text is lines: a checkpoint's number; and for the draft, the next id and the snapshots that it keeps. */
    private static final String DRAFT = "draft";

    private static final String TAKEN = "taken";
    private static final String STATE = "state";
    private static final long NOTHING_TO_STORE = -1;

    private final NamedBlobs files;
    private long taken;

    JointCheckpoints(FolderStore store) {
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
    void prepare(OptionalLong nextId, Payload state, Set<String> snapshots) {
        files.put(STATE, state.chunks());
        write(DRAFT, Stream.concat(Stream.of(taken + 1, nextId.orElse(NOTHING_TO_STORE)), snapshots.stream()));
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
                        new TreeSet<>(draft.subList(2, draft.size())));
            }
        }
        markTaken();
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
