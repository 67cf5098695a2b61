package dev.offload.internal.store.objects;

import dev.offload.internal.store.disk.Disk;
import dev.offload.internal.store.disk.JournalException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.IOUtils;

/** A file for each blob: its bytes, then a trailer with a marker, the format and their CRC. */
public record FolderNamedBlobs(Path folder) implements NamedBlobs {
    private static final int MARKER = 0x53464FF7;
    private static final int FORMAT = 1;
    private static final int TRAILER_BYTES = 3 * Integer.BYTES;
    private static final String DRAFT = ".new";

    @Override
    public void put(String name, List<byte[]> chunks) {
        Path draft = folder.resolve(name + DRAFT);
        try {
            if (Files.notExists(folder)) {
                Files.createDirectories(folder);
                Disk.force(folder.resolve(".."));
            }
            Disk.requireRoom(
                    folder, chunks.stream().mapToLong(chunk -> chunk.length).sum());
            write(draft, chunks);
            Disk.force(draft);
            Files.move(draft, folder.resolve(name), StandardCopyOption.ATOMIC_MOVE);
            Disk.force(folder);
        } catch (IOException e) {
            JournalException failure = Disk.writeFailure(folder, e);
            FileUtils.deleteQuietly(draft.toFile());
            throw failure;
        }
    }

    @Override
    public boolean read(String name, Consumer<byte[]> chunks) {
        Path file = folder.resolve(name);
        try (InputStream in = Files.newInputStream(file)) {
            int crc = BlobFile.readChunks(in, Files.size(file) - TRAILER_BYTES, chunks);
            return Arrays.equals(IOUtils.toByteArray(in, TRAILER_BYTES), trailer(crc));
        } catch (IOException missingOrCut) {
            return false;
        }
    }

    @Override
    public void delete(String name) {
        FileUtils.deleteQuietly(folder.resolve(name).toFile());
    }

    @Override
    public Set<String> list() {
        Set<String> names = new HashSet<>();
        for (String name : Objects.requireNonNullElse(folder.toFile().list(), new String[0])) {
            if (name.endsWith(DRAFT)) {
                delete(name);
            } else {
                names.add(name);
            }
        }
        return names;
    }

    private static void write(Path file, List<byte[]> chunks) throws IOException {
        try (OutputStream out = Files.newOutputStream(file)) {
            out.write(trailer(BlobFile.writeChunks(out, chunks)));
        }
    }

    private static byte[] trailer(int crc) {
        return ByteBuffer.allocate(TRAILER_BYTES)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(MARKER)
                .putInt(FORMAT)
                .putInt(crc)
                .array();
    }
}
