package dev.offload.internal.runtime.pool;

import dev.offload.internal.recovery.RankId;
import dev.offload.internal.recovery.resources.RankProfile;

/**
 * A rank that is to be started.
 *
 * @param traps the fault points of start-up at which it is to stop and report
 * @param failsToStart whether it is to fail, as an injected fault
 */
public record SpawnSpec(RankId rank, String node, RankProfile profile, int traps, boolean failsToStart) {}
