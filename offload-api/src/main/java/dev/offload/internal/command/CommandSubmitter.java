package dev.offload.internal.command;

import dev.offload.CommandResult;
import dev.offload.Input;
import dev.offload.Task;
import dev.offload.TaskOptions;
import java.util.List;

/** The side of a runtime, or of a task's context, that runs commands. */
public interface CommandSubmitter {
    Task<CommandResult> submit(CommandSpec command, List<Input<?>> sources, TaskOptions options);
}
