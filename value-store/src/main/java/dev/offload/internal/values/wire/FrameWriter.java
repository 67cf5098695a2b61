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
import dev.offload.internal.values.core.StoreCalls;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;

/** Builds one message. {@link FrameReader} has the counterpart of each method. */
public final class FrameWriter {
    private ByteBuffer bytes = ByteBuffer.allocate(128).position(Integer.BYTES);

    public static FrameWriter of(Enum<?> kind) {
        return new FrameWriter().constant(kind);
    }

    @SuppressWarnings("EnumOrdinal") // Both ends are the same build.
    public FrameWriter constant(Enum<?> constant) {
        return count(constant.ordinal());
    }

    public FrameWriter flag(boolean flag) {
        return count(flag ? 1 : 0);
    }

    public FrameWriter count(int count) {
        room(Integer.BYTES).putInt(count);
        return this;
    }

    public FrameWriter number(long number) {
        room(Long.BYTES).putLong(number);
        return this;
    }

    public FrameWriter text(Object text) {
        byte[] encoded = text.toString().getBytes(UTF_8);
        count(encoded.length).room(encoded.length).put(encoded);
        return this;
    }

    public FrameWriter counts(int[] counts) {
        count(counts.length);
        Arrays.stream(counts).forEach(this::count);
        return this;
    }

    public FrameWriter numbers(long[] numbers) {
        count(numbers.length);
        Arrays.stream(numbers).forEach(this::number);
        return this;
    }

    public FrameWriter value(ValueRef value) {
        return number(value.id()).number(value.length()).number(value.checksum());
    }

    public FrameWriter values(List<ValueRef> values) {
        count(values.size());
        values.forEach(this::value);
        return this;
    }

    public FrameWriter range(BlockRange range) {
        return count(range.first()).count(range.count());
    }

    public FrameWriter address(StoreAddress address) {
        return number(address.id()).text(address.node()).text(address.host()).count(address.port());
    }

    public FrameWriter sources(Sources sources) {
        count(sources.holders().size());
        sources.holders().forEach(this::address);
        SavedCopy saved = sources.saved();
        if (saved == null) {
            return flag(false);
        }
        return flag(true)
                .text(saved.file().toAbsolutePath())
                .number(saved instanceof SavedCopy.Raw raw ? raw.offset() : -1);
    }

    public FrameWriter grant(StoreCalls.Grant grant) {
        number(grant.ticket()).count(grant.extents().size());
        for (Extent extent : grant.extents()) {
            constant(extent.tier()).count(extent.first()).count(extent.count());
        }
        return this;
    }

    public FrameWriter failure(ValueException failure) {
        return constant(failure.kind()).text(failure.getMessage());
    }

    public FrameWriter usage(StoreUsage usage) {
        return number(usage.budgetBytes())
                .number(usage.memoryBytes())
                .number(usage.spilledBytes())
                .number(usage.fetchedBytes())
                .number(usage.loadedBytes())
                .number(usage.writtenBehindBytes());
    }

    /** With its length ahead of it. */
    ByteBuffer finish() {
        return bytes.duplicate().putInt(0, bytes.position() - Integer.BYTES).flip();
    }

    private ByteBuffer room(int needed) {
        if (bytes.remaining() < needed) {
            bytes = ByteBuffer.allocate(2 * bytes.position() + needed).put(bytes.flip());
        }
        return bytes;
    }
}
