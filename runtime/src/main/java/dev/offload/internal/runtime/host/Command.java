package dev.offload.internal.runtime.host;

/** Something that a program's thread asks of the host's loop. */
interface Command {
    void runOn(Dispatcher dispatcher);

    /** Called instead, or as well, if the host stops first, so that nobody waits for ever. */
    void abandon(Outcome.Stopped stopped);
}
