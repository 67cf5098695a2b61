package dev.offload.internal.runtime.journal;

import static java.util.Objects.requireNonNull;

import dev.offload.OffloadException;
import dev.offload.internal.recovery.TaskHistory;
import dev.offload.internal.runtime.codec.Payload;
import dev.offload.internal.store.KeyIndex;
import dev.offload.internal.store.Snapshots;
import dev.offload.internal.store.Store;
import dev.offload.internal.store.StoreException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/** What earlier starts of the host journalled, indexed on disk so that a run of any length can be resumed. */
public final class PastRun implements AutoCloseable {
    // The index's columns. OUTCOME, SAVE and FILES hold handles of records.
    private static final int KEY_HIGH = 0;
    private static final int KEY_LOW = 1;
    private static final int ATTEMPTS = 2;
    private static final int RETRIES = 3;
    private static final int DEATHS = 4;
    private static final int OUTCOME = 5;
    private static final int SAVE = 6;
    private static final int FILES = 7;
    /** 1 for a task that a task called. If its parent has finished, no call will claim it. */
    private static final int NESTED = 8;

    private static final int COLUMNS = 9;

    private final Store store;
    private final Path scratch;
    private final ByteBuffer record =
            ByteBuffer.allocate(Long.BYTES + EntryFormat.MAX_ENTRY_BYTES).order(ByteOrder.LITTLE_ENDIAN);
    private final List<String> damage;
    private final Set<String> keptByNext = new HashSet<>();
    private Set<String> kept = Set.of();
    private @Nullable KeyIndex index;
    private @Nullable String classPathDigest;
    private @Nullable Stored checkpoint;
    private long firstLiveId = 1;
    private long nextId = 1;
    private long unclaimedOutcomes;
    private boolean finished;
    /** All lower ids are claimed. */
    private long nextInOrder;

    private boolean outOfOrder;

    public PastRun(Store store, Path scratch) {
        this.store = store;
        this.scratch = scratch;
        damage = store.read(frame -> EntryFormat.readFrame(frame, this::apply));
        nextInOrder = firstLiveId;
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

    public Snapshots snapshots() {
        return store.snapshots();
    }

    /** The snapshots that the checkpoint names. */
    public Set<String> keptSnapshots() {
        return kept;
    }

    public boolean finished() {
        return finished;
    }

    /** Above every id in the journal. */
    public long nextId() {
        return nextId;
    }

    public synchronized boolean hasCalls() {
        return index != null;
    }

    public synchronized long unclaimedOutcomes() {
        return unclaimedOutcomes;
    }

    /** Adopts the oldest id with this key that no call has adopted yet. */
    public synchronized @Nullable PastTask claim(Key key) {
        if (index == null) {
            return null;
        }
        long id = claimId(index, key);
        if (id < 0) {
            return null;
        }
        Entry outcome = recordAt(index, index.get(id, OUTCOME));
        unclaimedOutcomes -= outcome == null ? 0 : 1 - index.get(id, NESTED);
        TaskHistory history = new TaskHistory(
                (int) index.get(id, ATTEMPTS), (int) index.get(id, RETRIES), (int) index.get(id, DEATHS));
        Stored save = recordAt(index, index.get(id, SAVE)) instanceof Entry.Saved saved ? saved.progress() : null;
        return new PastTask(id, history, save, outcome, filesAt(index, index.get(id, FILES)));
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
    public synchronized void close() {
        if (index != null) {
            index.close();
            index = null;
        }
        unclaimedOutcomes = 0;
    }

    /** Calls mostly come in the order that they had before. While they do, the index's hash table is not even built. */
    private long claimId(KeyIndex ids, Key key) {
        if (!outOfOrder) {
            if (nextInOrder == nextId) {
                return -1;
            }
            if (ids.get(nextInOrder, KEY_HIGH) == key.high() && ids.get(nextInOrder, KEY_LOW) == key.low()) {
                return nextInOrder++;
            }
            outOfOrder = true;
            seal(ids);
        }
        long id;
        do {
            id = ids.claim(key.high(), key.low());
        } while (id >= 0 && id < nextInOrder);
        return id;
    }

    private static void seal(KeyIndex ids) {
        try {
            ids.seal();
        } catch (StoreException e) {
            throw new OffloadException(String.valueOf(e.getMessage()), e.getCause());
        }
    }

    private void apply(Entry entry) {
        if (entry instanceof Entry.Called called) {
            settle(called.task(), called.key(), null);
            update(called.task(), FILES, old -> 0);
            if (called.parent() != 0) {
                update(called.task(), NESTED, old -> 1);
            }
            finished = false;
        } else if (entry instanceof Entry.Dispatched dispatched) {
            update(dispatched.task(), ATTEMPTS, old -> dispatched.number());
        } else if (entry instanceof Entry.Completed completed) {
            settle(completed.task(), completed.key(), entry);
        } else if (entry instanceof Entry.Failed failed) {
            settle(failed.task(), failed.key(), entry);
        } else if (entry instanceof Entry.Noted noted) {
            settle(noted.id(), noted.key(), entry);
        } else if (entry instanceof Entry.Retried retried) {
            update(retried.task(), RETRIES, old -> old + 1);
        } else if (entry instanceof Entry.Replayed replayed && replayed.charged()) {
            update(replayed.task(), DEATHS, old -> old + 1);
        } else if (entry instanceof Entry.Saved saved) {
            register(saved.task(), saved.key());
            update(saved.task(), SAVE, old -> keep(entry, 0));
            update(saved.task(), DEATHS, old -> 0);
        } else if (entry instanceof Entry.Published published) {
            register(published.task(), published.key());
            update(published.task(), FILES, previous -> keep(entry, previous));
        } else if (entry instanceof Entry.Kept snapshot) {
            keptByNext.add(snapshot.snapshot());
        } else if (entry instanceof Entry.Checkpointed checkpointed) {
            close();
            kept = Set.copyOf(keptByNext);
            keptByNext.clear();
            checkpoint = checkpointed.state();
            firstLiveId = checkpointed.nextId();
            nextId = Math.max(nextId, firstLiveId);
        } else if (entry instanceof Entry.Opened opened) {
            classPathDigest = opened.classPathDigest();
        } else if (entry instanceof Entry.Finished) {
            finished = true;
        }
    }

    /** A task with an outcome starts with a clean slate if it is ever run again. */
    private void settle(long id, Key key, @Nullable Entry outcome) {
        KeyIndex ids = register(id, key);
        if (ids == null) {
            return;
        }
        if (ids.get(id, NESTED) == 0) {
            unclaimedOutcomes += (outcome == null ? 0 : 1) - (ids.get(id, OUTCOME) == 0 ? 0 : 1);
        }
        ids.set(id, OUTCOME, outcome == null ? 0 : keep(outcome, 0));
        if (outcome != null) {
            ids.set(id, RETRIES, 0);
            ids.set(id, DEATHS, 0);
            ids.set(id, SAVE, 0);
        }
    }

    private @Nullable KeyIndex register(long id, Key key) {
        if (id < firstLiveId) {
            return null;
        }
        if (index == null) {
            index = new KeyIndex(scratch, COLUMNS);
        }
        index.put(id, key.high(), key.low());
        index.set(id, KEY_HIGH, key.high());
        index.set(id, KEY_LOW, key.low());
        nextId = Math.max(nextId, id + 1);
        return index;
    }

    private void update(long id, int column, LongUnaryOperator change) {
        if (index != null && id >= firstLiveId) {
            index.set(id, column, change.applyAsLong(index.get(id, column)));
        }
    }

    /** Copies a record into the index, after the handle of the one before it in its list. */
    private long keep(Entry entry, long previous) {
        EntryFormat.write(record.clear().putLong(previous), entry);
        return requireNonNull(index).store(record.flip());
    }

    private static @Nullable Entry recordAt(KeyIndex index, long handle) {
        return handle == 0 ? null : EntryFormat.read(index.load(handle).position(Long.BYTES));
    }

    private static List<Entry.Published> filesAt(KeyIndex index, long newest) {
        List<Entry.Published> files = new ArrayList<>();
        for (long handle = newest; handle != 0; ) {
            ByteBuffer kept = index.load(handle);
            handle = kept.getLong();
            files.add((Entry.Published) EntryFormat.read(kept));
        }
        return files;
    }
}
