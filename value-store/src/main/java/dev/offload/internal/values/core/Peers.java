package dev.offload.internal.values.core;

import dev.offload.internal.values.StoreAddress;
import dev.offload.internal.values.ValueRef;
import dev.offload.internal.values.blocks.BlockRange;
import java.io.IOException;

/** The way to other stores. Its calls throw if the holder lacks the value, has died, or is silent for too long. */
public interface Peers {
    BlockSource open(StoreAddress holder, ValueRef value, BlockRange range) throws IOException;
}
