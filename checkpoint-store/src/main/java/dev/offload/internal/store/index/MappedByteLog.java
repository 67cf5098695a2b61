package dev.offload.internal.store.index;

import static dev.offload.internal.store.index.ScratchFile.PAGE_BYTES;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;

/** Byte strings in a scratch file, each after its length. They may span pages; a length never does. */
final class MappedByteLog {
    private final ScratchFile file;
    private final List<ByteBuffer> pages = new ArrayList<>();
    /** A handle is an offset, and starting here keeps 0 free to mean none. */
    private long endOffset = Integer.BYTES;

    MappedByteLog(ScratchFile file) {
        this.file = file;
    }

    long add(ByteBuffer bytes) {
        long handle = endOffset;
        int length = bytes.remaining();
        long start = handle + Integer.BYTES;
        while ((long) pages.size() * PAGE_BYTES < start + length) {
            pages.add(file.newPage());
        }
        pageOf(handle).putInt(indexInPage(handle), length);
        for (int done = 0; done < length; ) {
            long offset = start + done;
            int piece = Math.min(length - done, PAGE_BYTES - indexInPage(offset));
            pageOf(offset).put(indexInPage(offset), bytes, bytes.position() + done, piece);
            done += piece;
        }
        endOffset = (start + length + Integer.BYTES - 1) & -Integer.BYTES;
        return handle;
    }

    ByteBuffer get(long handle) {
        if (handle <= 0 || handle >= endOffset) {
            throw new IllegalArgumentException("Nothing is stored under the handle " + handle);
        }
        byte[] bytes = new byte[pageOf(handle).getInt(indexInPage(handle))];
        for (int done = 0; done < bytes.length; ) {
            long offset = handle + Integer.BYTES + done;
            int piece = Math.min(bytes.length - done, PAGE_BYTES - indexInPage(offset));
            pageOf(offset).get(indexInPage(offset), bytes, done, piece);
            done += piece;
        }
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    private ByteBuffer pageOf(long offset) {
        return pages.get((int) (offset / PAGE_BYTES));
    }

    private static int indexInPage(long offset) {
        return (int) (offset % PAGE_BYTES);
    }
}
