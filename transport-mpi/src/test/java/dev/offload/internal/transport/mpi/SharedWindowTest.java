package dev.offload.internal.transport.mpi;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SharedWindowTest {
    /** A page past a file's end faults as does one that a full file system cannot give. */
    @Test
    void aPageThatCannotBeHadIsReportedAndIsNoCrash(@TempDir Path folder) throws IOException {
        try (FileChannel file = FileChannel.open(folder.resolve("window"), CREATE, READ, WRITE)) {
            SharedWindow window =
                    new SharedWindow(null, file.map(FileChannel.MapMode.READ_WRITE, 0, Handshake.WINDOW_BYTES));
            window.up().setWritten(7);
            assertThat(window.takePages()).isTrue();
            assertThat(window.up().written()).isZero();

            file.truncate(Handshake.WINDOW_BYTES / 2);
            assertThat(window.takePages()).isFalse();
        }
    }
}
