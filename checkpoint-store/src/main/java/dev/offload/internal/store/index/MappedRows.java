package dev.offload.internal.store.index;

import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Rows of longs in a scratch file. Every cell starts as 0, and only the pages that were written take space. */
final class MappedRows {
    private final ScratchFile file;
    private final int columns;
    private final int rowsPerPageLog2;
    private final Map<Long, ByteBuffer> pages = new HashMap<>();
    private long cachedNumber = -1;
    private @Nullable ByteBuffer cachedPage;

    MappedRows(ScratchFile file, int columns) {
        this.file = file;
        this.columns = columns;
        rowsPerPageLog2 = 31 - Integer.numberOfLeadingZeros(ScratchFile.PAGE_BYTES / Long.BYTES / columns);
    }

    long get(long row, int column) {
        ByteBuffer page = pageOf(row);
        return page == null ? 0 : page.getLong(indexInPage(row, column));
    }

    void set(long row, int column, long value) {
        ByteBuffer page = pageOf(row);
        if (page == null) {
            page = file.newPage();
            pages.put(cachedNumber, page);
            cachedPage = page;
        }
        page.putLong(indexInPage(row, column), value);
    }

    /** Visits all rows of the pages that were written, highest first. */
    void forEachDescending(LongConsumer rows) {
        for (long number :
                pages.keySet().stream().sorted(Comparator.reverseOrder()).toList()) {
            for (long row = (1L << rowsPerPageLog2) - 1; row >= 0; row--) {
                rows.accept((number << rowsPerPageLog2) + row);
            }
        }
    }

    private @Nullable ByteBuffer pageOf(long row) {
        long number = row >>> rowsPerPageLog2;
        if (number != cachedNumber) {
            cachedNumber = number;
            cachedPage = pages.get(number);
        }
        return cachedPage;
    }

    private int indexInPage(long row, int column) {
        int rowInPage = (int) (row & ((1L << rowsPerPageLog2) - 1));
        return (rowInPage * columns + column) * Long.BYTES;
    }
}
