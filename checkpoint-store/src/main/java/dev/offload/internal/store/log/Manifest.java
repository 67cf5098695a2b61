package dev.offload.internal.store.log;

import dev.offload.internal.store.disk.Disk;
import dev.offload.internal.store.disk.JournalException;
import dev.offload.internal.store.disk.Layout;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.zip.CRC32C;

/**
 * Which segments a store should have, so that a missing one is noticed.
 *
 * @param guessed whether the file was missing or damaged, so that the range is that of the folders found
 */
record Manifest(int first, int last, boolean guessed) {
    static final int FORMAT = 2;

    private static final int MARKER = 0x4D46_4FF7;
    private static final int FORMAT_AT = 4;
    private static final int FIRST_AT = 8;
    private static final int LAST_AT = 12;
    private static final int FILE_BYTES = 20;

    static Manifest read(Layout layout) throws IOException {
        // Listed first: a writer makes the manifest before any segment, so a folder seen here has a manifest below.
        List<Integer> found = layout.listSegments();
        int firstFound = found.isEmpty() ? 1 : found.get(0);
        int lastFound = found.isEmpty() ? 0 : found.get(found.size() - 1);
        ByteBuffer bytes;
        try {
            bytes = ByteBuffer.wrap(Files.readAllBytes(layout.manifest())).order(ByteOrder.LITTLE_ENDIAN);
        } catch (NoSuchFileException missing) {
            return new Manifest(firstFound, lastFound, !found.isEmpty());
        }
        if (!isIntact(bytes)) {
            return new Manifest(firstFound, lastFound, true);
        }
        refuseNewerFormat(bytes.getInt(FORMAT_AT), layout.folder());
        // A writer that was killed while it opened a segment has not named that one yet.
        return new Manifest(bytes.getInt(FIRST_AT), Math.max(bytes.getInt(LAST_AT), lastFound), false);
    }

    /** Replaces the file atomically and durably. */
    static void write(Layout layout, int first, int last) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(FILE_BYTES).order(ByteOrder.LITTLE_ENDIAN);
        bytes.putInt(MARKER).putInt(FORMAT).putInt(first).putInt(last).putInt(crcOfBody(bytes));
        Files.write(layout.draftManifest(), bytes.array());
        Disk.force(layout.draftManifest());
        Files.move(layout.draftManifest(), layout.manifest(), StandardCopyOption.ATOMIC_MOVE);
        Disk.force(layout.folder());
    }

    static void refuseNewerFormat(int format, Path path) {
        if (format > FORMAT) {
            throw new JournalException("The journal in " + path + " has format " + format
                    + ", but this release of Offload reads only up to format " + FORMAT
                    + ". Use the release that wrote it, or another folder.");
        }
    }

    private static boolean isIntact(ByteBuffer bytes) {
        return bytes.capacity() >= FILE_BYTES
                && bytes.getInt(0) == MARKER
                && bytes.getInt(bytes.capacity() - Integer.BYTES) == crcOfBody(bytes);
    }

    private static int crcOfBody(ByteBuffer bytes) {
        CRC32C crc = new CRC32C();
        crc.update(bytes.array(), bytes.arrayOffset(), bytes.capacity() - Integer.BYTES);
        return (int) crc.getValue();
    }
}
