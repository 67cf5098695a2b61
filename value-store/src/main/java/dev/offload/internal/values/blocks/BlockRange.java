package dev.offload.internal.values.blocks;

import dev.offload.internal.values.ValueRef;
import java.util.Objects;

/** Blocks of a value, counted from its start. */
public record BlockRange(int first, int count) {
    public static BlockRange allOf(ValueRef value) {
        return new BlockRange(0, Blocks.toHold(value.length()));
    }

    public static BlockRange covering(ValueRef value, long offset, long length) {
        Objects.checkFromIndexSize(offset, length, value.length());
        int first = (int) (offset / Blocks.BYTES);
        return new BlockRange(first, Blocks.toHold(offset + length) - first);
    }

    public int end() {
        return first + count;
    }

    public boolean contains(BlockRange other) {
        return first <= other.first && other.end() <= end();
    }

    public boolean isAllOf(ValueRef value) {
        return first == 0 && count == Blocks.toHold(value.length());
    }

    /** A value's last block may be short. */
    public long bytesIn(ValueRef value) {
        return count == 0 ? 0 : Math.min(value.length(), Blocks.bytesOf(end())) - Blocks.bytesOf(first);
    }
}
