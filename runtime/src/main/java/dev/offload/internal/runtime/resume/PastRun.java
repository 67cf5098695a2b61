package dev.offload.internal.runtime.resume;

import dev.offload.internal.recovery.Payload;
import dev.offload.internal.run.journal.Origin;
import dev.offload.internal.run.journal.Premise;
import dev.offload.internal.run.journal.Stored;
import dev.offload.internal.runtime.journal.Basis;
import dev.offload.internal.store.Store;
import dev.offload.internal.store.objects.BlobRef;
import dev.offload.internal.store.objects.NamedBlobs;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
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
    private final PastTasks tasks;
    private final PastFiles files;
    private final JournalIndexer found;
    private final Loader loader;

    public PastRun(Store store, Path scratch) {
        this.store = store;
        this.scratch = scratch;
        loader = new Loader(store);
        files = new PastFiles(scratch);
        tasks = new PastTasks(scratch);
        found = new JournalIndexer(tasks, files);
        damage = store.read(found::onFrame);
    }

    public List<String> damage() {
        return damage;
    }

    public Optional<String> classPathDigest() {
        return Optional.ofNullable(found.classPathDigest);
    }

    public Optional<Stored> checkpoint() {
        return Optional.ofNullable(found.checkpoint);
    }

    /** Where what grows with the run is kept off the heap. */
    public Path scratch() {
        return scratch;
    }

    /** That of the run in the journal, or else that of a new run in this runtime. */
    public Origin originOr(int runtime) {
        return found.origin != null ? found.origin : new Origin(Origin.FORMAT, runtime);
    }

    /** For a journal that ends with its JVM, and so never meets other code or files. */
    public Basis basisInMemory(int runtime) {
        return new Basis("", originOr(runtime), checkpoints(), premise -> "");
    }

    public long checkpoints() {
        return found.checkpoints;
    }

    public Map<Premise, String> premises() {
        return found.premises;
    }

    public PastTasks tasks() {
        return tasks;
    }

    public PastFiles files() {
        return files;
    }

    public Instant lastWritten() {
        return Instant.EPOCH.plus(found.lastMicros, ChronoUnit.MICROS);
    }

    public NamedBlobs storedCopies() {
        return store.storedCopies();
    }

    /** The stored copies that the checkpoint names. */
    public Set<String> keptCopies() {
        return found.keptCopies;
    }

    public boolean finished() {
        return found.finished;
    }

    /** Null if the value was not kept, or its blob is damaged. */
    public @Nullable Payload load(Stored value) {
        return value.accept(loader).orElse(null);
    }

    /** After this, nothing can be claimed. */
    @Override
    public void close() {
        tasks.close();
        files.clear();
    }

    private record Loader(Store store) implements Stored.Handler<Optional<Payload>> {
        @Override
        public Optional<Payload> onInline(Payload bytes) {
            return Optional.of(bytes);
        }

        @Override
        public Optional<Payload> onBlob(BlobRef blob) {
            List<byte[]> chunks = new ArrayList<>();
            return store.readBlob(blob, chunks::add) ? Optional.of(Payload.of(chunks)) : Optional.empty();
        }

        @Override
        public Optional<Payload> onNotKept(long digest) {
            return Optional.empty();
        }
    }
}
