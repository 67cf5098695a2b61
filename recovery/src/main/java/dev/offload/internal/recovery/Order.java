package dev.offload.internal.recovery;

import java.util.Map;

/** A change to the pool that a user asks for. It is answered by {@link Effect.Answer}. */
public sealed interface Order {
    record Migrate(int fromRank, int toRank) implements Order {}

    /** If the node has no rank, the rank itself moves there. */
    record MigrateToNode(int fromRank, String node) implements Order {}

    record Drain(String node) implements Order {}

    /** No further task starts. Is answered when each that is running has saved, or ended. */
    record Suspend() implements Order {}

    /**
     * Is answered when the new ranks have joined.
     *
     * @param awaitLeavers whether the answer also waits until the ranks that leave are gone
     */
    record Resize(int ranks, boolean awaitLeavers) implements Order {}

    /**
     * A scheduler's resize: the run gets these slots and no others, and fills them. Is answered when the new ranks have
     * joined, and those that leave are gone.
     */
    record Allot(Map<String, Integer> slotsByNode) implements Order {}
}
