package dev.offload.internal.runtime.command;

import dev.offload.internal.runtime.loop.effects.EffectRunner;
import dev.offload.internal.runtime.submission.Outcome;

/** Something that a program's thread asks of the host's loop. */
public interface Command {
    void runOn(EffectRunner dispatcher);

    /** Called instead, or as well, if the host stops first, so that nobody waits for ever. */
    void abandon(Outcome.Stopped stopped);
}
