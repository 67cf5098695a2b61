package dev.offload.internal.values.process;

import dev.offload.internal.values.Sources;
import dev.offload.internal.values.ValueRef;
import dev.offload.internal.values.ValueStore;
import dev.offload.internal.values.blocks.Blocks;
import java.io.IOException;
import java.nio.file.Path;

/** A client that reads one value, has half written another, and waits: {@code SPEC_FILE ID LENGTH CHECKSUM}. */
final class HalfWriter {
    private HalfWriter() {}

    public static void main(String[] args) throws IOException {
        ValueStore store = new ProcessNodeStore(Path.of(args[0]), "a").get();
        store.read(
                new ValueRef(Long.parseLong(args[1]), Long.parseLong(args[2]), Long.parseLong(args[3])), Sources.NONE);
        store.write().write(new byte[8 * Blocks.BYTES]);
        System.out.println("holding");
        System.in.read();
    }
}
