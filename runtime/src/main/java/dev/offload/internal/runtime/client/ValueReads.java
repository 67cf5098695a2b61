package dev.offload.internal.runtime.client;

import static java.util.Objects.requireNonNull;

import dev.offload.OffloadException;
import dev.offload.internal.common.nodes.ThisNode;
import dev.offload.internal.recovery.DataEvent.Purpose;
import dev.offload.internal.recovery.Payload;
import dev.offload.internal.recovery.ValueBytes;
import dev.offload.internal.runtime.stored.LocatedValue;
import dev.offload.internal.runtime.stored.References;
import dev.offload.internal.runtime.stored.StoreCodec;
import dev.offload.internal.runtime.stored.StoreFailure;
import dev.offload.internal.runtime.submission.Call;
import dev.offload.internal.runtime.submission.Command;
import dev.offload.internal.runtime.submission.CommandQueue;
import dev.offload.internal.runtime.submission.LargeResult;
import dev.offload.internal.runtime.submission.Outcome;
import dev.offload.internal.store.objects.ValueFolder;
import dev.offload.internal.values.Sources;
import dev.offload.internal.values.core.SavedValueStream;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Brings large values to the program, on its own threads: has the loop make each ready, and then decodes it. */
final class ValueReads {

    private final Supplier<StoreCodec> codecs;
    private final CommandQueue loop;
    private final ValueFolder folder;

    ValueReads(Supplier<StoreCodec> codecs, CommandQueue loop, ValueFolder folder) {
        this.folder = folder;
        this.codecs = codecs;
        this.loop = loop;
    }

    /** The caller must keep the task's handle reachable meanwhile. */
    @Nullable
    Object result(Call call, Outcome.Value outcome, LargeResult large, long timeoutNanos)
            throws InterruptedException, TimeoutException {
        if (large.isWhole()) {
            return read(call, large.parts().get(0), timeoutNanos);
        }
        List<@Nullable Object> members =
                new ArrayList<>((List<?>) requireNonNull(codecs.get().codec().decode(outcome.bytes())));
        for (LargeResult.Part part : large.parts()) {
            members.set(part.member, read(call, part, timeoutNanos));
        }
        return members;
    }

    /** Tries until the value has been read, and returns what {@code reader} made of it. The caller holds the value. */
    <T extends @Nullable Object> T read(
            long value, Purpose purpose, String what, long timeoutNanos, Function<LocatedValue, T> reader)
            throws InterruptedException, TimeoutException {
        while (true) {
            LocatedValue stored = loop.await(want(value, purpose, what), timeoutNanos);
            try {
                return reader.apply(stored);
            } catch (StoreFailure failure) {
                onFailure(failure);
            }
        }
    }

    /** The same with no limit, for a caller that has no checked exceptions. */
    <T extends @Nullable Object> T read(long value, Purpose purpose, String what, Function<LocatedValue, T> reader) {
        try {
            return read(value, purpose, what, CommandQueue.NO_LIMIT, reader);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new OffloadException("interrupted while waiting for " + what, e);
        } catch (TimeoutException e) {
            throw new IllegalStateException("there was no time limit", e);
        }
    }

    /** For a value that the journal names. Throws {@link UncheckedIOException} if its file is missing or damaged. */
    @Nullable
    Object decodeJournalled(ValueBytes bytes) {
        Payload inline = bytes.inline();
        return inline != null
                ? codecs.get().codec().decode(inline)
                : decodeFile(
                        new LocatedValue(bytes, Sources.of(References.savedCopyOf(References.refOf(bytes), folder))));
    }

    CompletableFuture<LocatedValue> want(long value, Purpose purpose, String what) {
        CompletableFuture<LocatedValue> ready = new CompletableFuture<>();
        loop.post(new Command.WantValue(value, purpose, what, ready));
        return ready;
    }

    /** From this node's store if that has it, and else from its file, which spares the store a copy. */
    @Nullable
    Object decode(LocatedValue value) {
        boolean here = value.sources().holders().stream().anyMatch(holder -> ThisNode.isNamed(holder.node()));
        if (!here && value.sources().saved() != null) {
            try {
                return decodeFile(value);
            } catch (UncheckedIOException damaged) {
                // Another node may have it still.
            }
        }
        return codecs.get().decode(value);
    }

    private @Nullable Object decodeFile(LocatedValue value) {
        try (SavedValueStream in = SavedValueStream.open(
                value.ref(), requireNonNull(value.sources().saved()))) {
            return codecs.get().codec().decode(in);
        }
    }

    /** Returns if the value is only missing, so that it can be asked for again. */
    void onFailure(StoreFailure failure) {
        LocatedValue missing = failure.missing();
        if (missing == null) {
            throw loop.stopFor(StoreFailure.stop(failure.getMessage()));
        }
        loop.post(new Command.ValueMissing(missing.location()));
    }

    static Purpose purposeOf(Call call) {
        return call.options.keepResult() ? Purpose.HAND_OVER : Purpose.READ;
    }

    static String nameOf(Call call) {
        return "the result of task " + call.name;
    }

    private @Nullable Object read(Call call, LargeResult.Part part, long timeoutNanos)
            throws InterruptedException, TimeoutException {
        Supplier<InputStream> copy = part.copy;
        if (copy != null) {
            return codecs.get().codec().decode(copy.get());
        }
        LocatedValue saved = part.saved;
        if (saved != null) {
            try {
                return decodeFile(saved);
            } catch (UncheckedIOException damaged) {
                if (loop.stopped() != null) {
                    throw new OffloadException(nameOf(call) + " can no longer be read, and the runtime is closed: "
                            + damaged.getMessage());
                }
            }
        }
        try {
            return read(part.value, purposeOf(call), nameOf(call), timeoutNanos, this::decode);
        } catch (OffloadException e) {
            // Another thread may have closed the runtime meanwhile, which keeps the results that are still held.
            if (loop.stopped() != null && (part.copy != null || part.saved != null)) {
                return read(call, part, timeoutNanos);
            }
            throw e;
        }
    }
}
