package dev.offload.internal.runtime.resume;

import dev.offload.internal.recovery.Payload;
import dev.offload.internal.run.journal.Entry;
import dev.offload.internal.run.journal.EntryFormat;
import dev.offload.internal.run.journal.Origin;
import dev.offload.internal.run.journal.Premise;
import dev.offload.internal.run.journal.Stored;
import dev.offload.internal.runtime.journal.Basis;
import dev.offload.internal.store.Store;
import dev.offload.internal.store.objects.NamedBlobs;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What earlier starts of the host journalled. */
public final class PastRun implements AutoCloseable {
    private final Store store;
    private final Path scratch;
    private final List<String> damage;
    private final Set<String> keptByNext = new HashSet<>();
    private final Map<Premise, String> premises = new LinkedHashMap<>();
    private final PastTasks tasks;
    private final PastFiles files;
    private Set<String> kept = Set.of();
    private @Nullable Origin origin;
    private long checkpoints;

    private long lastMicros;

    private @Nullable String classPathDigest;
    private @Nullable Stored checkpoint;

    private boolean finished;

    public PastRun(Store store, Path scratch) {
        this.store = store;
        this.scratch = scratch;
        files = new PastFiles(scratch);
        tasks = new PastTasks(scratch);
        damage = store.read(frame -> {
            lastMicros = frame.getLong(frame.position());
            EntryFormat.readFrame(frame, this::apply);
        });
    }

    public List<String> damage() {
        return damage;
    }

    public Optional<String> classPathDigest() {
        return Optional.ofNullable(classPathDigest);
    }

    public Optional<Stored> checkpoint() {
        return Optional.ofNullable(checkpoint);
    }

    /** Where what grows with the run is kept off the heap. */
    public Path scratch() {
        return scratch;
    }

    /** That of the run in the journal, or else that of a new run in this runtime. */
    public Origin originOr(int runtime) {
        return origin != null ? origin : new Origin(Origin.FORMAT, runtime);
    }

    /** For a journal that ends with its JVM, and so never meets other code or files. */
    public Basis basisInMemory(int runtime) {
        return new Basis("", originOr(runtime), checkpoints, premise -> "");
    }

    public long checkpoints() {
        return checkpoints;
    }

    public Map<Premise, String> premises() {
        return premises;
    }

    public PastTasks tasks() {
        return tasks;
    }

    public PastFiles files() {
        return files;
    }

    public Instant lastWritten() {
        return Instant.EPOCH.plus(lastMicros, ChronoUnit.MICROS);
    }

    public NamedBlobs storedCopies() {
        return store.storedCopies();
    }

    /** The snapshots that the checkpoint names. */
    public Set<String> keptCopies() {
        return kept;
    }

    public boolean finished() {
        return finished;
    }

    /** Null if the value was not kept, or its blob is damaged. */
    public @Nullable Payload load(Stored value) {
        if (value instanceof Stored.InBlob inBlob) {
            List<byte[]> chunks = new ArrayList<>();
            return store.readBlob(inBlob.blob(), chunks::add) ? Payload.of(chunks) : null;
        }
        return value instanceof Stored.Inline inline ? inline.bytes() : null;
    }

    /** After this, nothing can be claimed. */
    @Override
    public void close() {
        tasks.close();
        files.clear();
    }

    private void apply(Entry entry) {
        tasks.apply(entry);
        if (entry instanceof Entry.Called) {
            finished = false;
        } else if (entry instanceof Entry.OfFile file) {
            files.add(file);
        } else if (entry instanceof Entry.Assumed assumed) {
            premises.compute(assumed.premise(), (same, old) -> assumed.digest().isEmpty() ? null : assumed.digest());

        } else if (entry instanceof Entry.Kept snapshot) {
            keptByNext.add(snapshot.snapshot());
        } else if (entry instanceof Entry.Checkpointed checkpointed) {
            files.clear();
            kept = Set.copyOf(keptByNext);
            keptByNext.clear();
            checkpoint = checkpointed.state();
            checkpoints = checkpointed.number();

        } else if (entry instanceof Entry.Opened opened) {
            classPathDigest = opened.classPathDigest();

            origin = opened.origin();

        } else if (entry instanceof Entry.Finished) {
            finished = true;
        }
    }
}
