package dev.offload.internal.runtime.command;

import dev.offload.internal.recovery.resources.Slot;
import dev.offload.internal.run.logs.LogStream;
import java.nio.file.Path;
import java.util.List;

/** What a command needs of its attempt, beyond a task's context. */
public interface CommandContext {
    /** One for each process. Empty if it has just what its rank has. */
    List<Slot> slots();

    /** A scratch folder that every node sees. */
    Path sharedScratch();

    /** Makes a file or folder that is at its target already one of the attempt's outputs. */
    void adoptOutput(Path target);

    /** Adds to the attempt's log. For any thread. */
    void log(LogStream stream, byte[] bytes, int length);

    /** Kills what the program has left running. */
    void killLeftovers();

    /** Gives the attempt back, and does not return, if the run is being suspended or is about to be. */
    void declineIfSuspended();
}
