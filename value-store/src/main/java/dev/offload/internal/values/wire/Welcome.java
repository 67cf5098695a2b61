package dev.offload.internal.values.wire;

import dev.offload.internal.values.StoreAddress;
import java.io.IOException;
import java.nio.file.Path;

/**
 * A store's first answer.
 *
 * @param session for a client
 * @param memory a path in /proc, because the file has no name; {@code spill} too
 */
public record Welcome(
        StoreAddress address, long session, Path memory, Path spill, int budgetBlocks, String spillPlace) {
    /** Closes the wire if it fails. */
    public static Welcome ask(Wire wire, FrameWriter hello) throws IOException {
        try {
            wire.send(hello);
            FrameReader in = wire.receive();
            return new Welcome(in.address(), in.number(), in.path(), in.path(), in.count(), in.text());
        } catch (IOException e) {
            wire.close();
            throw e;
        }
    }

    public FrameWriter toFrame(long ofSession) {
        return new FrameWriter()
                .address(address)
                .number(ofSession)
                .text(memory)
                .text(spill)
                .count(budgetBlocks)
                .text(spillPlace);
    }
}
