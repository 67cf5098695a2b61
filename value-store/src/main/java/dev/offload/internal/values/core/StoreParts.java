package dev.offload.internal.values.core;

import dev.offload.internal.values.StoreAddress;
import dev.offload.internal.values.StoreStep;
import dev.offload.internal.values.blocks.BlockFiles;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/**
 * All that a store has from outside.
 *
 * @param roomBytes how much more the memory's file system can spare now
 * @param background runs each task on a thread of its own
 * @param onStep is called at each step, and may block or kill the store
 * @param onDeath is called when an injected fault has killed it
 */
public record StoreParts(
        StoreAddress address,
        BlockFiles files,
        long budgetBytes,
        LongSupplier roomBytes,
        Peers peers,
        Executor background,
        Consumer<StoreStep> onStep,
        Runnable onDeath) {}
