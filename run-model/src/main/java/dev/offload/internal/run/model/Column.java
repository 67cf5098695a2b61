package dev.offload.internal.run.model;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Numbers by index, 0 until set. A page takes no memory while it is all 0, and half while its numbers fit an int. */
final class Column {
    private static final int PAGE_BITS = 12;
    private static final int PAGE_SIZE = 1 << PAGE_BITS;

    private @Nullable Object[] pages = new Object[0];

    long get(long index) {
        Object page = index >>> PAGE_BITS < pages.length ? pages[(int) (index >>> PAGE_BITS)] : null;
        int at = (int) index & (PAGE_SIZE - 1);
        if (page instanceof int[] narrow) {
            return narrow[at];
        }
        return page instanceof long[] wide ? wide[at] : 0;
    }

    int getInt(long index) {
        return (int) get(index);
    }

    void set(long index, long value) {
        if (value == 0 && get(index) == 0) {
            return;
        }
        int number = Math.toIntExact(index >>> PAGE_BITS);
        int at = (int) index & (PAGE_SIZE - 1);
        if (number >= pages.length) {
            pages = Arrays.copyOf(pages, number + 1 + pages.length / 2);
        }
        if (pages[number] == null) {
            pages[number] = new int[PAGE_SIZE];
        }
        if (pages[number] instanceof int[] narrow) {
            if (value == (int) value) {
                narrow[at] = (int) value;
                return;
            }
            pages[number] = Arrays.stream(narrow).asLongStream().toArray();
        }
        ((long[]) requireNonNull(pages[number]))[at] = value;
    }
}
