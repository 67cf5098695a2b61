package dev.offload.internal.store.objects;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.internal.store.FolderStorage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NamedBlobsTest {
    private static final List<byte[]> VALUE = List.of(new byte[] {1, 2, 3}, new byte[300_000]);

    @TempDir
    Path folder;

    private NamedBlobs blobs() {
        return new FolderStorage(folder).snapshots();
    }

    @Test
    void oneIsReadBackUntilItIsDeleted() {
        blobs().put("a", VALUE);
        ByteArrayOutputStream read = new ByteArrayOutputStream();
        assertThat(blobs().read("a", read::writeBytes)).isTrue();
        assertThat(read.toByteArray()).hasSize(300_003).startsWith(1, 2, 3, 0);
        blobs().delete("a");
        assertThat(blobs().read("a", chunk -> {})).isFalse();
    }

    @ParameterizedTest
    @ValueSource(longs = {0, 5, 300_003, 300_014, 300_016})
    void oneOfAnotherLengthIsRefused(long length) throws IOException {
        blobs().put("a", VALUE);
        try (RandomAccessFile file =
                new RandomAccessFile(folder.resolve("snapshots/a").toFile(), "rw")) {
            file.setLength(length);
        }
        assertThat(blobs().read("a", chunk -> {})).isFalse();
    }

    @Test
    void whatAKilledWriterLeftIsRemoved() throws IOException {
        blobs().put("a", VALUE);
        Path draft = Files.createFile(folder.resolve("snapshots/b.new"));
        assertThat(blobs().list()).containsExactly("a");
        assertThat(draft).doesNotExist();
    }
}
