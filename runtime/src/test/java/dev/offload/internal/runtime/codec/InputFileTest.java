package dev.offload.internal.runtime.codec;

import static dev.offload.internal.runtime.codec.Samples.bytesOf;
import static dev.offload.internal.runtime.codec.Samples.newCodec;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offload.InputFile;
import dev.offload.internal.recovery.Payload;
import dev.offload.internal.run.files.FileDigest;
import dev.offload.internal.runtime.codec.bytes.CodecException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InputFileTest {
    private final Codec codec = newCodec();

    @TempDir
    Path folder;

    @Test
    void theContentIsPartOfTheBytesAndIsCheckedOnArrival() throws IOException {
        Path path = Files.writeString(folder.resolve("model"), "one");
        Payload call = codec.encode(InputFile.of(path));
        assertThat(codec.decode(call)).isEqualTo(InputFile.of(path));

        Files.writeString(path, "two");
        assertThat(bytesOf(codec.encode(InputFile.of(path)))).isNotEqualTo(bytesOf(call));
        assertThatThrownBy(() -> codec.decode(call)).hasMessageEndingWith(path + " has changed since the call");

        Files.delete(path);
        assertThatThrownBy(() -> codec.decode(call)).hasMessageContaining(path + " cannot be read");
    }

    @Test
    void aMissingFileOrADeviceFailsAtTheCall() {
        assertThatThrownBy(() -> codec.encode(InputFile.of(folder.resolve("absent"))))
                .isInstanceOf(CodecException.class)
                .hasMessageEndingWith("absent cannot be read (no such file)");
        assertThatThrownBy(() -> codec.encode(InputFile.of(Path.of("/dev/null"))))
                .hasMessageContaining("not a regular file");
    }

    @Test
    void theDigestIsXxh3() throws IOException {
        assertThat(FileDigest.of(Files.createFile(folder.resolve("empty"))))
                .isEqualTo("99aa06d3014798d86001c324468d497f");
    }

    @Test
    void aCachedDigestDoesNotOutliveAChangeThatKeepsSizeAndModifiedTime() throws Exception {
        Path path = Files.writeString(folder.resolve("model"), "one");
        FileTime modified = Files.getLastModifiedTime(path);
        // Only files that have been left alone for two seconds are cached.
        Thread.sleep(2100);
        String before = FileDigest.of(path);
        assertThat(FileDigest.of(path)).isEqualTo(before);

        Files.setLastModifiedTime(Files.writeString(path, "two"), modified);
        assertThat(FileDigest.of(path)).isNotEqualTo(before);
    }
}
