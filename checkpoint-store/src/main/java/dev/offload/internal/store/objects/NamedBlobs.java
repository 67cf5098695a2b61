package dev.offload.internal.store.objects;

import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** Named blobs beside the journal, which no segment takes with it. Any thread may use them, each name one at a time. */
public interface NamedBlobs {
    /** Returns when the blob is on disk. It appears whole or not at all. The chunks must not change afterwards. */
    void put(String name, List<byte[]> chunks);

    /**
     * Streams a blob in chunks of at most 256 KiB, which must not be changed.
     *
     * @return false if it is missing, cut or fails its CRC; the chunks handed over are then worthless
     */
    boolean read(String name, Consumer<byte[]> chunks);

    void delete(String name);

    /** Also removes what a killed {@link #put} left, so it is for the start of a host. */
    Set<String> list();
}
