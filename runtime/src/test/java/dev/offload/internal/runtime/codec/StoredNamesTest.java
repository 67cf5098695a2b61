package dev.offload.internal.runtime.codec;

import static dev.offload.internal.runtime.codec.Samples.newCodec;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.Distribution;
import dev.offload.device.KernelSource;
import dev.offload.internal.input.Slice;
import dev.offload.internal.recovery.Payload;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A name that changes here makes old journals miss. Mend StoredNames, and leave the names alone. */
class StoredNamesTest {
    private static final List<Object> VALUES = List.of(
            new Slice(0, 9, Distribution.block()),
            Distribution.blockCyclic(2),
            Distribution.replicated(),
            KernelSource.openCl("kernel void k() {}"));

    @Test
    void offloadsOwnClassesKeepTheirStoredNamesInBothFormats() {
        Codec codec = newCodec();
        for (Payload bytes : List.of(codec.encode(VALUES), codec.encodeAsFormatOne(VALUES))) {
            assertThat(afterEachInternalPrefix(bytes))
                    .zipSatisfy(
                            List.of(
                                    "runtime.wire.Slice",
                                    "input.Patterns$Block",
                                    "input.Patterns$BlockCyclic",
                                    "input.Patterns$Replicated",
                                    "kernel.Variants",
                                    "kernel.Variant",
                                    "kernel.Format"),
                            (text, name) -> assertThat(text).startsWith(name));
            assertThat(codec.decode(bytes)).usingRecursiveComparison().isEqualTo(VALUES);
        }
    }

    /** Kryo may end a name by setting the top bit of its last letter. */
    private static List<String> afterEachInternalPrefix(Payload payload) {
        StringBuilder text = new StringBuilder();
        for (byte[] chunk : payload.chunks()) {
            for (byte each : chunk) {
                text.append((char) (each & 0x7f));
            }
        }
        return Stream.of(text.toString().split("dev\\.offload\\.internal\\."))
                .skip(1)
                .toList();
    }
}
