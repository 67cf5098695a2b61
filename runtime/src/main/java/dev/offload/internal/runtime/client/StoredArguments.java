package dev.offload.internal.runtime.client;

import dev.offload.internal.common.concurrent.Waits;
import dev.offload.internal.recovery.Location;
import dev.offload.internal.run.journal.Key;
import dev.offload.internal.runtime.stored.PlainArguments;
import dev.offload.internal.runtime.stored.StoreCodec;
import dev.offload.internal.runtime.stored.StoreFailure;
import dev.offload.internal.runtime.submission.Backpressure;
import dev.offload.internal.runtime.submission.Command;
import dev.offload.internal.runtime.submission.CommandQueue;
import dev.offload.internal.runtime.submission.HostValueIds;
import dev.offload.internal.runtime.submission.LargeArgument;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The large arguments that the program's threads have put into the host's store. Equal ones are stored once. */
final class StoredArguments {
    /** So that a loop which waits for each call does not store its argument again each time. */
    private static final int MOST_IDLE = 2;

    private static final class Shared {
        final ReentrantLock storing = new ReentrantLock();
        final Key digest;
        final long value;
        int users;
        /** 0 until it is stored. */
        volatile long bytes;

        Shared(Key digest, long value) {
            this.digest = digest;
            this.value = value;
        }
    }

    /** One call's hold on its large arguments. */
    final class Claim {
        private final List<Shared> shared = new ArrayList<>();
        private final AtomicBoolean released = new AtomicBoolean();
        final List<LargeArgument> arguments = new ArrayList<>();
        private volatile Runnable uncount = () -> {};

        /** Stores those that are not stored yet. Their bytes count in the backpressure, if one is given, until the release. */
        void store(List<PlainArguments.Large> values, @Nullable Backpressure counting) {
            long bytes = 0;
            for (int i = 0; i < shared.size(); i++) {
                bytes += storeOnce(shared.get(i), values.get(i));
            }
            if (counting != null) {
                long counted = bytes;
                counting.addStoredBytes(counted);
                uncount = () -> counting.addStoredBytes(-counted);
            }
        }

        /** For any thread. */
        void release() {
            if (released.compareAndSet(false, true)) {
                shared.forEach(StoredArguments.this::release);
                uncount.run();
            }
        }
    }

    private final Map<Key, Shared> byDigest = new HashMap<>();
    private final Set<Shared> idle = new LinkedHashSet<>();
    private final Supplier<StoreCodec> codecs;
    private final CommandQueue loop;
    private final HostValueIds ids;

    StoredArguments(Supplier<StoreCodec> codecs, CommandQueue loop, HostValueIds ids) {
        this.codecs = codecs;
        this.loop = loop;
        this.ids = ids;
    }

    /** Numbers them, and stores none: the journal may yet answer the call. */
    synchronized Claim claim(List<PlainArguments.Large> values) {
        Claim claim = new Claim();
        for (PlainArguments.Large value : values) {
            Shared shared = byDigest.computeIfAbsent(value.digest(), digest -> new Shared(digest, ids.next()));
            shared.users++;
            idle.remove(shared);
            claim.shared.add(shared);
            claim.arguments.add(new LargeArgument(value.position(), value.count(), shared.value));
        }
        return claim;
    }

    /** Has the coordinator hold a value that the calling thread seals. */
    long create(long value, Function<StoreCodec, Location> sealing) {
        StoreCodec codec = codecs.get();
        try {
            Location location = sealing.apply(codec);
            loop.post(new Command.CreateValue(value, location, location.stores().isEmpty() ? null : codec.lastStore()));
            return location.bytes().length();
        } catch (StoreFailure failure) {
            throw loop.stopFor(StoreFailure.stop(failure.getMessage()));
        }
    }

    private long storeOnce(Shared shared, PlainArguments.Large value) {
        Waits.lock(shared.storing);
        try {
            if (shared.bytes > 0) {
                return 0;
            }
            shared.bytes = create(shared.value, value::store);
            return shared.bytes;
        } finally {
            shared.storing.unlock();
        }
    }

    private synchronized void release(Shared shared) {
        if (--shared.users > 0) {
            return;
        }
        if (shared.bytes == 0) {
            byDigest.remove(shared.digest);
        } else if (idle.add(shared) && idle.size() > MOST_IDLE) {
            Shared oldest = idle.iterator().next();
            idle.remove(oldest);
            byDigest.remove(oldest.digest);
            loop.post(new Command.ReleaseValue(oldest.value));
        }
    }
}
