package dev.offload.internal.values.embedded;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offload.internal.values.NodeStore;
import dev.offload.internal.values.ValueException;
import dev.offload.internal.values.ValueWriter;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClosedClientTest {
    @Test
    void aWriterThatOutlivesItsClientCannotSeal(@TempDir Path folder) {
        try (EmbeddedNodes nodes = new EmbeddedNodes(16 << 20, List.of(folder), new EmbeddedNodes.Environment() {})) {
            NodeStore rank = nodes.connect("a");
            ValueWriter writer = rank.get().write();
            writer.write(7);

            rank.close();

            assertThatThrownBy(writer::seal).isInstanceOf(ValueException.class).hasMessageContaining("is closed");
        }
    }
}
