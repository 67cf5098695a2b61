package dev.offload.internal.runtime.stored;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offload.internal.recovery.Location;
import dev.offload.internal.recovery.ValueBytes;
import dev.offload.internal.runtime.codec.Codec;
import dev.offload.internal.values.Sources;
import dev.offload.internal.values.embedded.EmbeddedNodes;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StoreCodecTest {
    @Test
    void oneWriteOutlastsSeveralStores(@TempDir Path folder) {
        try (EmbeddedNodes nodes = new EmbeddedNodes(1 << 20, List.of(folder), new EmbeddedNodes.Environment() {})) {
            StoreCodec codec = new StoreCodec(new Codec(getClass().getClassLoader()), nodes.connect("n1")::get);
            long[] array = {1, 2, 3};
            AtomicInteger tries = new AtomicInteger();

            Location stored = codec.encode(array, 0, () -> {
                if (tries.incrementAndGet() <= 5) {
                    nodes.kill("n1");
                }
            });

            assertThat(tries).hasValue(6);
            assertThat(codec.decode(new LocatedValue(stored.bytes(), Sources.of(codec.lastStore()))))
                    .isEqualTo(array);
        }
    }

    @Test
    void aValueWithoutAHolderIsMissingEvenIfTheNodesStoreStillHasIt(@TempDir Path folder) {
        try (EmbeddedNodes nodes = new EmbeddedNodes(1 << 20, List.of(folder), new EmbeddedNodes.Environment() {})) {
            StoreCodec codec = new StoreCodec(new Codec(getClass().getClassLoader()), nodes.connect("n1")::get);
            long[] array = {1, 2, 3};
            ValueBytes bytes = codec.encode(array, 0, () -> {}).bytes();
            LocatedValue givenUp = new LocatedValue(bytes, Sources.NONE);

            assertThat(codec.decode(new LocatedValue(bytes, Sources.of(codec.lastStore()))))
                    .isEqualTo(array);
            assertThatThrownBy(() -> codec.decode(givenUp)).isInstanceOfSatisfying(StoreFailure.class, failure -> {
                assertThat(failure.missing()).isEqualTo(givenUp);
                assertThat(failure.stopsRun()).isFalse();
            });
        }
    }
}
