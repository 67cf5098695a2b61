package dev.offload.internal.values;

import java.nio.file.Path;

/** What the host tells one store. No order blocks, and they are taken in order. */
public interface StoreOrders {
    /** Ends in {@code onFetched} if the range is the whole value, or in {@code onFetchFailed}, unless it is freed first. */
    void prefetch(ValueRef value, long offset, long length, Sources sources);

    /**
     * Ends in {@code onWritten} once the file is whole and on disk, or in {@code onWriteFailed}. A store that dies
     * meanwhile may leave a draft beside it, whose name ends in {@code .new}.
     */
    void writeBehind(ValueRef value, Path file);

    /** The same, but the file only outlasts processes. It is for the caller to force it, and its folder, to disk. */
    void writeUnforced(ValueRef value, Path file);

    /** Who is reading the value goes on undisturbed. */
    void free(long id);

    /**
     * Frees all other copies. A value that was sealed here stays, because its report may have crossed this order. If its
     * client has gone, it is named in {@code onFetched}, so that the host can free it.
     */
    void keepOnly(long[] ids);

    /** Ends in {@code onListed}. */
    void list();

    /** An injected fault: the store dies when it next gets there. */
    void dieAt(StoreStep step);

    /** Takes back every {@link #dieAt}. */
    void disarm();
}
