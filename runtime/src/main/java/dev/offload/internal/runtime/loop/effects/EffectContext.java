package dev.offload.internal.runtime.loop.effects;

import dev.offload.internal.runtime.codec.Codec;
import dev.offload.internal.runtime.data.DataJobs;
import dev.offload.internal.runtime.loop.channels.RankPort;
import dev.offload.internal.runtime.loop.commit.Commit;
import dev.offload.internal.runtime.loop.commit.HeldSteps;
import dev.offload.internal.runtime.loop.commit.ResultBacklog;

/** What every handler of effects works with. */
record EffectContext(
        TaskTable tasks,
        EventFeed feed,
        Commit commit,
        HeldSteps steps,
        ResultBacklog backlog,
        DataJobs jobs,
        RankPort ranks,
        Codec codec) {}
