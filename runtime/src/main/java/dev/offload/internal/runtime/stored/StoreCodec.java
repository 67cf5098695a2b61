package dev.offload.internal.runtime.stored;

import dev.offload.device.Range;
import dev.offload.internal.recovery.Location;
import dev.offload.internal.recovery.Payload;
import dev.offload.internal.runtime.codec.Codec;
import dev.offload.internal.runtime.codec.bytes.PayloadSource;
import dev.offload.internal.runtime.codec.bytes.RangeStream;
import dev.offload.internal.runtime.codec.bytes.ValueSource;
import dev.offload.internal.values.Sources;
import dev.offload.internal.values.StoreAddress;
import dev.offload.internal.values.ValueException;
import dev.offload.internal.values.ValueReader;
import dev.offload.internal.values.ValueStore;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Encodes values into the node's store, and decodes them from it, with one copy. If the store dies meanwhile, it tries
 * the next one. What it cannot mend is a {@link StoreFailure}. Like its codec, it is for one thread.
 */
public final class StoreCodec {
    private final Codec codec;
    private final Supplier<ValueStore> stores;
    private final StoreSink sink;

    public StoreCodec(Codec codec, Supplier<ValueStore> stores) {
        this.codec = codec;
        this.stores = stores;
        sink = new StoreSink(stores);
    }

    public Codec codec() {
        return codec;
    }

    public ValueStore store() {
        return stores.get();
    }

    /** The one that has taken the last value. */
    public StoreAddress lastStore() {
        return sink.lastStore();
    }

    /** Its bytes are inline if there are no more than so many. {@code beforeSeal} runs only otherwise. */
    public Location encode(@Nullable Object value, int mostInlineBytes, Runnable beforeSeal) {
        return write(into -> {
            Payload small = codec.encodeIndexed(value, into, mostInlineBytes);
            if (small != null) {
                return Location.inline(small, 0);
            }
            long digest = codec.sawHashOrder() ? codec.digest(value) : 0;
            beforeSeal.run();
            return into.seal(digest);
        });
    }

    /** The same for values that are one graph. */
    public Location encodeAll(@Nullable Object[] values, int mostInlineBytes) {
        return write(into -> {
            Payload small = codec.encodeAll(values, into, mostInlineBytes);
            return small != null ? Location.inline(small, 0) : into.seal(0);
        });
    }

    /** The same for a value that is encoded already. */
    public Location put(Payload encoded, int mostInlineBytes) {
        return encoded.length() <= mostInlineBytes
                ? Location.inline(encoded, 0)
                : write(into -> {
                    encoded.chunks().forEach(into::write);
                    return into.seal(0);
                });
    }

    /** {@code writing} may run more than once. What it does not seal is dropped. */
    public <T extends @Nullable Object> T write(Function<StoreSink, T> writing) {
        return trying(null, () -> {
            try {
                return writing.apply(sink);
            } finally {
                sink.restart();
            }
        });
    }

    public @Nullable Object decode(LocatedValue value) {
        return read(value, codec::decode);
    }

    public @Nullable Object[] decodeAll(LocatedValue value) {
        return read(value, source -> {
            try (RangeStream whole = new RangeStream(source, 0, source.length())) {
                return codec.decodeAll(whole);
            }
        });
    }

    /** {@code reading} may run more than once. */
    public <T extends @Nullable Object> T read(LocatedValue value, Function<ValueSource, T> reading) {
        Payload inline = value.bytes().inline();
        if (inline != null) {
            return reading.apply(new PayloadSource(inline));
        }
        if (value.sources().equals(Sources.NONE)) {
            // A store that the host has given up may still answer. But it is about to be ended, so nothing may depend
            // on it.
            throw StoreFailure.lasting(
                    new ValueException(ValueException.Kind.VALUE_LOST, value.ref() + " is only in a lost store"),
                    value);
        }
        return trying(value, () -> reading.apply(new Source(stores.get(), value)));
    }

    private static <T extends @Nullable Object> T trying(@Nullable LocatedValue read, Supplier<T> work) {
        for (int tries = 1; ; tries++) {
            try {
                return work.get();
            } catch (ValueException e) {
                if (e.kind() != ValueException.Kind.STORE_LOST || tries > StoreFailure.MOST_FRUITLESS_LOSSES) {
                    throw StoreFailure.lasting(e, read);
                }
            }
        }
    }

    private record Source(ValueStore store, LocatedValue value) implements ValueSource {
        @Override
        public long length() {
            return value.bytes().length();
        }

        @Override
        public Range read(long offset, long length) {
            ValueReader reader = store.read(value.ref(), offset, length, value.sources());
            return new Range() {
                @Override
                public void readElements(Object array, int from, int count) {
                    reader.readElements(array, from, count);
                }

                @Override
                public void close() {
                    reader.close();
                }
            };
        }
    }
}
