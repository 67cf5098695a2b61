package dev.offload.internal.runtime.stored;

import static java.util.Objects.requireNonNull;

import dev.offload.internal.recovery.Location;
import dev.offload.internal.recovery.ValueBytes;
import dev.offload.internal.runtime.codec.bytes.ValueSink;
import dev.offload.internal.values.StoreAddress;
import dev.offload.internal.values.ValueRef;
import dev.offload.internal.values.ValueStore;
import dev.offload.internal.values.ValueWriter;
import java.nio.ByteBuffer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Takes one value after another from the codec. It asks for a store only when a value turns out to be large. */
public final class StoreSink implements ValueSink {
    private final Supplier<ValueStore> stores;
    private @Nullable ValueWriter writer;
    private @Nullable StoreAddress store;

    StoreSink(Supplier<ValueStore> stores) {
        this.stores = stores;
    }

    @Override
    public void writeElements(Object array, int from, int count) {
        writer().writeElements(array, from, count);
    }

    public void write(byte[] bytes) {
        writer().write(bytes);
    }

    /** Takes all that remains. */
    public void write(ByteBuffer bytes) {
        writer().write(bytes);
    }

    @Override
    public void restart() {
        ValueWriter begun = writer;
        writer = null;
        if (begun != null) {
            begun.close();
        }
    }

    /** With a digest of 0, the store's checksum stands for it. */
    public Location seal(long digest) {
        return sealed(writer().seal(), digest, lastStore().id());
    }

    StoreAddress lastStore() {
        return requireNonNull(store);
    }

    public static Location sealed(ValueRef value, long digest, long store) {
        return Location.inStore(
                ValueBytes.inStore(
                        value.id(), value.length(), digest != 0 ? digest : value.checksum(), value.checksum()),
                store);
    }

    private ValueWriter writer() {
        if (writer == null) {
            ValueStore opened = stores.get();
            store = opened.address();
            writer = opened.write();
        }
        return writer;
    }
}
