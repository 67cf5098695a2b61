package dev.offload.internal.run.model;

import java.util.Arrays;

/** Numbers by index, 0 until set. A page takes no memory while it is all 0, and half while its numbers fit an int. */
final class Column {
    private static final int PAGE_BITS = 12;
    private static final int PAGE_SIZE = 1 << PAGE_BITS;

    /** A page is in one of the two at most. */
    private int[][] narrowPages = new int[0][];

    private long[][] widePages = new long[0][];

    long get(long index) {
        if (index >>> PAGE_BITS >= narrowPages.length) {
            return 0;
        }
        int page = (int) (index >>> PAGE_BITS);
        int at = (int) index & (PAGE_SIZE - 1);
        if (narrowPages[page] != null) {
            return narrowPages[page][at];
        }
        return widePages[page] != null ? widePages[page][at] : 0;
    }

    int getInt(long index) {
        return (int) get(index);
    }

    void set(long index, long value) {
        if (value == 0 && get(index) == 0) {
            return;
        }
        int page = Math.toIntExact(index >>> PAGE_BITS);
        int at = (int) index & (PAGE_SIZE - 1);
        if (page >= narrowPages.length) {
            narrowPages = Arrays.copyOf(narrowPages, page + 1 + narrowPages.length / 2);
            widePages = Arrays.copyOf(widePages, narrowPages.length);
        }
        if (widePages[page] == null) {
            if (narrowPages[page] == null) {
                narrowPages[page] = new int[PAGE_SIZE];
            }
            if (value == (int) value) {
                narrowPages[page][at] = (int) value;
                return;
            }
            widePages[page] = Arrays.stream(narrowPages[page]).asLongStream().toArray();
            narrowPages[page] = null;
        }
        widePages[page][at] = value;
    }
}
