package dev.offload.internal.values.core;

import dev.offload.internal.values.StoreStep;
import dev.offload.internal.values.ValueException;
import dev.offload.internal.values.blocks.BlockFiles;
import dev.offload.internal.values.blocks.BlockReader;
import dev.offload.internal.values.blocks.Blocks;
import dev.offload.internal.values.table.Pin;
import java.io.IOException;
import java.nio.ByteBuffer;

/** A range of a value on its way out of a store. */
public final class PinnedSource implements BlockSource {
    private final Pin pin;
    private final int[] crcs;
    private final BlockReader reader;
    private final Life life;
    private int sent;

    PinnedSource(Pin pin, BlockFiles files, Life life) {
        this.pin = pin;
        this.life = life;
        crcs = pin.crcs();
        reader = new BlockReader(files, pin.extents(), pin.bytes());
    }

    @Override
    public int[] crcs() {
        return crcs;
    }

    public boolean hasNext() {
        return reader.hasNext();
    }

    /** Valid until the next call. The holder's own failures are, to the other store, a broken connection. */
    public ByteBuffer next(int mostBlocks) throws IOException {
        try {
            life.pass(StoreStep.SERVE, sent, crcs.length);
            int toMiddle = crcs.length / 2 - sent;
            ByteBuffer blocks = reader.next(toMiddle > 0 ? Math.min(mostBlocks, toMiddle) : mostBlocks);
            sent += Blocks.toHold(blocks.remaining());
            return blocks;
        } catch (ValueException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    @Override
    public void fill(ByteBuffer block) throws IOException {
        block.put(next(1));
    }

    @Override
    public void close() {
        reader.close();
        pin.close();
    }
}
