package dev.offload.internal.values.core;

import dev.offload.internal.common.concurrent.Waits;
import dev.offload.internal.values.SavedCopy;
import dev.offload.internal.values.Sources;
import dev.offload.internal.values.StoreAddress;
import dev.offload.internal.values.StoreStep;
import dev.offload.internal.values.ValueException;
import dev.offload.internal.values.ValueRef;
import dev.offload.internal.values.blocks.BlockRange;
import dev.offload.internal.values.blocks.BlockWriter;
import dev.offload.internal.values.blocks.Blocks;
import dev.offload.internal.values.table.Pin;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Gets what the store lacks. Those who want the same at once share one fetch. */
final class Fetcher {
    private static final class Fetch {
        final BlockRange range;
        final Sources sources;

        /** With its failure, if any. */
        final CompletableFuture<Optional<ValueException>> end = new CompletableFuture<>();

        boolean freed;

        Fetch(BlockRange range, Sources sources) {
            this.range = range;
            this.sources = sources;
        }
    }

    private interface Opener {
        BlockSource open() throws IOException;
    }

    /** {@code holder} is null for a file. */
    private record Origin(String name, @Nullable StoreAddress holder, BlockRange range, Opener opener) {}

    private final Store store;
    private final StoreParts parts;
    private final Map<Long, List<Fetch>> underWay = new HashMap<>();

    /** Holders whose last transfer broke off. They are tried last, or each value would wait for a dead one again. */
    private final Set<StoreAddress> suspects = ConcurrentHashMap.newKeySet();

    Fetcher(Store store, StoreParts parts) {
        this.store = store;
        this.parts = parts;
    }

    Pin pin(ValueRef value, BlockRange range, Sources sources) {
        Fetch own = new Fetch(range, sources);
        while (true) {
            store.life.check();
            Fetch shared;
            synchronized (this) {
                Pin pin = store.table.pin(value, range);
                if (pin != null) {
                    return pin;
                }
                List<Fetch> fetches = underWay.computeIfAbsent(value.id(), id -> new ArrayList<>());
                shared = fetches.stream()
                        .filter(fetch -> fetch.range.contains(range) || value.hasCrc32c())
                        .findFirst()
                        .orElse(null);
                if (shared == null) {
                    fetches.add(own);
                    break;
                }
            }
            Optional<ValueException> failure = Waits.join(shared.end);
            if (failure.isPresent() && shared.sources.equals(sources) && range.contains(shared.range)) {
                throw new ValueException(failure.get().kind(), failure.get().getMessage());
            }
        }
        return lead(value, own);
    }

    /** What is on its way still serves those who wait for it, and is then dropped. */
    synchronized void free(long id) {
        underWay.getOrDefault(id, List.of()).forEach(fetch -> fetch.freed = true);
        store.table.free(id);
    }

    private Pin lead(ValueRef value, Fetch fetch) {
        ValueException failure = null;
        try {
            return tryEach(value, fetch);
        } catch (ValueException e) {
            failure = e;
            throw e;
        } finally {
            synchronized (this) {
                underWay.computeIfPresent(value.id(), (id, all) -> all.remove(fetch) && all.isEmpty() ? null : all);
            }
            fetch.end.complete(Optional.ofNullable(failure));
        }
    }

    private Pin tryEach(ValueRef value, Fetch fetch) {
        StringBuilder failures = new StringBuilder();
        for (Origin origin : originsOf(value, fetch)) {
            try (BlockSource source = origin.opener.open()) {
                Pin pin = copy(value, fetch, origin, source);
                Optional.ofNullable(origin.holder).ifPresent(suspects::remove);
                return pin;
            } catch (IOException e) {
                if (origin.holder != null && !(e instanceof NotHeldException)) {
                    suspects.add(origin.holder);
                }
                String reason = e instanceof NoSuchFileException ? "it is missing" : e.getMessage();
                failures.append("; ").append(origin.name).append(": ").append(reason == null ? e : reason);
            }
        }
        throw new ValueException(ValueException.Kind.VALUE_LOST, value + " is not in " + parts.address() + failures);
    }

    private List<Origin> originsOf(ValueRef value, Fetch fetch) {
        List<Origin> origins = new ArrayList<>();
        List<Origin> last = new ArrayList<>();
        for (StoreAddress holder : fetch.sources.holders()) {
            if (holder.id() != parts.address().id()) {
                Opener opener = () -> parts.peers().open(holder, value, fetch.range);
                (suspects.contains(holder) ? last : origins)
                        .add(new Origin(holder.toString(), holder, fetch.range, opener));
            }
        }
        SavedCopy saved = fetch.sources.saved();
        if (saved instanceof SavedCopy.Raw raw) {
            origins.add(
                    new Origin(raw.file().toString(), null, BlockRange.allOf(value), () -> new RawSource(raw, value)));
        } else if (saved != null) {
            origins.add(new Origin(
                    saved.file().toString(),
                    null,
                    fetch.range,
                    () -> ValueFile.open(saved.file(), value, fetch.range)));
        }
        origins.addAll(last);
        return origins;
    }

    private Pin copy(ValueRef value, Fetch fetch, Origin origin, BlockSource source) throws IOException {
        BlockRange range = origin.range;
        int[] expected = source.crcs();
        if (expected != null && !fits(expected, value, range)) {
            throw new IOException("its checksum differs");
        }
        long bytes = range.bytesIn(value);
        try (Draft draft = store.newDraft();
                BlockWriter writer = new BlockWriter(parts.files(), draft)) {
            writer.expectOnly(bytes);
            for (int i = 0; i < range.count(); i++) {
                store.life.pass(StoreStep.FETCH, i, range.count());
                source.fill(writer.block().limit((int) Math.min(Blocks.BYTES, bytes - Blocks.bytesOf(i))));
                int crc = writer.finishBlock();
                if (expected != null && crc != expected[i]) {
                    throw new IOException("its bytes are damaged");
                }
            }
            (origin.holder != null ? store.reports.fetchedBytes : store.reports.loadedBytes).addAndGet(bytes);
            synchronized (this) {
                Pin pin = store.table.addFetched(
                        value, range, writer.finish(), draft.finish(range.count()), fetch.range, !fetch.freed);
                if (!fetch.freed && range.isAllOf(value)) {
                    if (origin.holder == null) {
                        store.reports.onLoaded(value);
                    } else {
                        store.reports.send(events -> events.onFetched(parts.address(), value));
                    }
                }
                return pin;
            }
        }
    }

    private static boolean fits(int[] crcs, ValueRef value, BlockRange range) {
        return crcs.length == range.count()
                && (!range.isAllOf(value)
                        || value.hasCrc32c()
                        || Blocks.checksumOf(value.length(), crcs) == value.checksum());
    }
}
