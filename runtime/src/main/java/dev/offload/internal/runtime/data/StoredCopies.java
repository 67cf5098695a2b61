package dev.offload.internal.runtime.data;

import static java.util.Objects.requireNonNull;

import dev.offload.OffloadException;
import dev.offload.internal.common.concurrent.Daemons;
import dev.offload.internal.recovery.Payload;
import dev.offload.internal.run.files.Disk;
import dev.offload.internal.runtime.codec.bytes.ArrayType;
import dev.offload.internal.runtime.journal.JournalWriter;
import dev.offload.internal.runtime.loop.effects.EffectRunner;
import dev.offload.internal.store.objects.NamedBlobs;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.apache.commons.io.FileUtils;

/** Writes and deletes the residents' checkpoints and mapped files, in order, on a thread of its own. */
public final class StoredCopies {
    private final ExecutorService disk;
    /** How many versions have each name. Equal first values share one. */
    private final Map<String, Integer> users = new HashMap<>();
    /** Those that an earlier start left, and no version has yet. */
    private final Set<String> inherited = ConcurrentHashMap.newKeySet();

    private final NamedBlobs snapshots;
    private final Consumer<Consumer<EffectRunner>> toLoop;
    private Runnable forceJournal = () -> {};
    /** Those that the checkpoint of {@code main} names. */
    private Set<String> kept;

    private volatile boolean closed;

    public StoredCopies(NamedBlobs snapshots, Set<String> kept, Consumer<Consumer<EffectRunner>> toLoop) {
        this(
                snapshots,
                kept,
                toLoop,
                Executors.newSingleThreadExecutor(work -> Daemons.create("offload-checkpoints", work)));
    }

    /** {@code disk} must keep the order of its work. */
    public StoredCopies(
            NamedBlobs snapshots, Set<String> kept, Consumer<Consumer<EffectRunner>> toLoop, ExecutorService disk) {
        this.disk = disk;
        this.snapshots = snapshots;
        this.kept = kept;
        this.toLoop = toLoop;
        inherited.addAll(snapshots.list());
    }

    /** A checkpoint is deleted only once the journal is on disk up to the one that replaces it. */
    public void setJournal(JournalWriter journal) {
        forceJournal = journal::force;
    }

    /** For any thread. Whether an earlier start left this checkpoint whole. If its writer runs again, it is void. */
    public boolean adopt(String name, boolean writerFinished) {
        if (inherited.isEmpty() || !inherited.remove(name)) {
            return false;
        }
        boolean usable = writerFinished && sizeIfIntact(name) >= 0;
        if (!usable) {
            snapshots.delete(name);
        }
        return usable;
    }

    /** For any thread. Negative if it is not. */
    public long sizeIfIntact(String name) {
        AtomicLong bytes = new AtomicLong();
        return snapshots.read(name, chunk -> bytes.addAndGet(chunk.length)) ? bytes.get() : -1;
    }

    public Payload load(String name) {
        List<byte[]> chunks = new ArrayList<>();
        if (!snapshots.read(name, chunks::add)) {
            throw new OffloadException("the checkpoint " + name + " of a resident is missing or damaged."
                    + " Resume the run, and it is computed again.");
        }
        return Payload.of(chunks);
    }

    public void claim(String name) {
        inherited.remove(name);
        users.merge(name, 1, Integer::sum);
    }

    public void store(String name, Payload value, Consumer<EffectRunner> then) {
        write(() -> snapshots.put(name, value.chunks()), then);
    }

    /** {@code then} runs on the loop, once it has heard of all the writes that were asked for so far. */
    public void afterWrites(Consumer<EffectRunner> then) {
        write(() -> {}, then);
    }

    public void release(String name) {
        if (users.compute(name, (same, count) -> count == 1 ? null : count - 1) == null) {
            delete(Set.of(name));
        }
    }

    /** Writes an array's elements alone, so that they are aligned when mapped. */
    public void writeForMapping(Path file, Payload value, ArrayType array, Consumer<EffectRunner> then) {
        write(() -> writeElements(file, value, array), then);
    }

    public void deleteMapped(Path file) {
        disk.execute(() -> FileUtils.deleteQuietly(file.toFile()));
    }

    /** Comes once a checkpoint of {@code main} is in the journal, which ends all that earlier starts left. */
    public void keep(Set<String> names) {
        Set<String> unused = new HashSet<>(kept);
        unused.addAll(inherited);
        unused.removeAll(users.keySet());
        inherited.clear();
        kept = names;
        delete(unused);
    }

    /** A finished run is answered from the journal, and needs no more than the checkpoint of {@code main}. */
    public void onFinished() {
        closed = true;
        Set<String> unused = new HashSet<>(users.keySet());
        unused.addAll(inherited);
        delete(unused);
    }

    /** Waits for the deletions, and for a write that has begun. */
    public void close() {
        closed = true;
        CompletableFuture.runAsync(disk::shutdown, disk).join();
    }

    private void delete(Set<String> names) {
        List<String> unkept =
                names.stream().filter(name -> !kept.contains(name)).toList();
        if (!unkept.isEmpty()) {
            Runnable force = forceJournal;
            disk.execute(() -> orStopHost(() -> {
                force.run();
                unkept.forEach(snapshots::delete);
            }));
        }
    }

    private void write(Runnable writing, Consumer<EffectRunner> then) {
        disk.execute(() -> orStopHost(() -> {
            if (!closed) {
                writing.run();
                toLoop.accept(then);
            }
        }));
    }

    private void orStopHost(Runnable work) {
        try {
            work.run();
        } catch (RuntimeException | Error e) {
            toLoop.accept(dispatcher -> {
                throw e;
            });
        }
    }

    private static void writeElements(Path file, Payload value, ArrayType array) {
        try {
            Disk.createPrivateFolder(requireNonNull(file.getParent()));
            try (OutputStream out = Files.newOutputStream(file)) {
                int skipped = array.prefix().length;
                for (byte[] chunk : value.chunks()) {
                    int from = Math.min(skipped, chunk.length);
                    out.write(chunk, from, chunk.length - from);
                    skipped -= from;
                }
            }
        } catch (IOException e) {
            throw new OffloadException("a resident cannot be written to " + file + " for mapping: " + e, e);
        }
    }
}
