package dev.offload.internal.values.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.offload.internal.values.SavedCopy;
import dev.offload.internal.values.Sources;
import dev.offload.internal.values.StoreAddress;
import dev.offload.internal.values.StoreUsage;
import dev.offload.internal.values.ValueException;
import dev.offload.internal.values.ValueRef;
import dev.offload.internal.values.blocks.BlockRange;
import dev.offload.internal.values.blocks.Extent;
import dev.offload.internal.values.blocks.Tier;
import dev.offload.internal.values.core.StoreCalls;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Takes one message apart. */
public final class FrameReader {
    private final ByteBuffer bytes;

    FrameReader(ByteBuffer bytes) {
        this.bytes = bytes;
    }

    public <E extends Enum<E>> E constant(Class<E> type) {
        return type.getEnumConstants()[count()];
    }

    public boolean flag() {
        return count() != 0;
    }

    public int count() {
        return bytes.getInt();
    }

    public long number() {
        return bytes.getLong();
    }

    public String text() {
        byte[] encoded = new byte[count()];
        bytes.get(encoded);
        return new String(encoded, UTF_8);
    }

    public Path path() {
        return Path.of(text());
    }

    public int[] counts() {
        int[] counts = new int[count()];
        for (int i = 0; i < counts.length; i++) {
            counts[i] = count();
        }
        return counts;
    }

    public long[] numbers() {
        long[] numbers = new long[count()];
        for (int i = 0; i < numbers.length; i++) {
            numbers[i] = number();
        }
        return numbers;
    }

    public ValueRef value() {
        return new ValueRef(number(), number(), number());
    }

    public List<ValueRef> values() {
        return list(this::value);
    }

    public BlockRange range() {
        return new BlockRange(count(), count());
    }

    public StoreAddress address() {
        return new StoreAddress(number(), text(), text(), count());
    }

    public Sources sources() {
        List<StoreAddress> holders = list(this::address);
        if (!flag()) {
            return new Sources(holders, null);
        }
        Path file = path();
        long offset = number();
        return new Sources(holders, offset < 0 ? new SavedCopy.WrittenBehind(file) : new SavedCopy.Raw(file, offset));
    }

    public StoreCalls.Grant grant() {
        return new StoreCalls.Grant(number(), list(() -> new Extent(constant(Tier.class), count(), count())));
    }

    public ValueException failure() {
        return new ValueException(constant(ValueException.Kind.class), text());
    }

    public StoreUsage usage() {
        return new StoreUsage(number(), number(), number(), number(), number(), number());
    }

    private <T> List<T> list(Supplier<T> item) {
        List<T> items = new ArrayList<>();
        for (int left = count(); left > 0; left--) {
            items.add(item.get());
        }
        return items;
    }
}
