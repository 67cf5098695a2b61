package dev.offload.internal.store.objects;

import dev.offload.internal.store.disk.Disk;
import dev.offload.internal.store.disk.JournalException;
import dev.offload.internal.store.disk.Layout;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.zip.CRC32C;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.output.ChunkedOutputStream;

/** A blob on disk: just its bytes, since its length and CRC are in the reference. */
public final class BlobFile {
    private BlobFile() {}

    public static BlobRef write(Layout layout, int segment, long number, List<byte[]> chunks) {
        long length = chunks.stream().mapToLong(chunk -> chunk.length).sum();
        Disk.requireRoom(layout.folder(), length);
        Path file = layout.blob(segment, number);
        // Chunked, because the JDK copies each write into a native buffer of its size.
        try (OutputStream out = ChunkedOutputStream.builder()
                .setPath(file)
                .setBufferSize(BlobRef.MAX_CHUNK_BYTES)
                .get()) {
            return new BlobRef(segment, number, length, writeChunks(out, chunks));
        } catch (IOException e) {
            JournalException failure = Disk.writeFailure(layout.folder(), e);
            FileUtils.deleteQuietly(file.toFile());
            throw failure;
        }
    }

    public static boolean read(Layout layout, BlobRef blob, Consumer<byte[]> chunks) {
        try (InputStream in = Files.newInputStream(layout.blob(blob.segment(), blob.number()))) {
            return readChunks(in, blob.length(), chunks) == blob.crc();
        } catch (IOException missingOrCut) {
            return false;
        }
    }

    /** Returns the CRC of what it wrote. */
    static int writeChunks(OutputStream out, List<byte[]> chunks) throws IOException {
        CRC32C crc = new CRC32C();
        for (byte[] chunk : chunks) {
            crc.update(chunk);
            out.write(chunk);
        }
        return (int) crc.getValue();
    }

    /** Returns the CRC of what it read. */
    static int readChunks(InputStream in, long length, Consumer<byte[]> chunks) throws IOException {
        CRC32C crc = new CRC32C();
        for (long left = length; left > 0; left -= BlobRef.MAX_CHUNK_BYTES) {
            byte[] chunk = new byte[(int) Math.min(left, BlobRef.MAX_CHUNK_BYTES)];
            IOUtils.readFully(in, chunk);
            crc.update(chunk);
            chunks.accept(chunk);
        }
        return (int) crc.getValue();
    }
}
