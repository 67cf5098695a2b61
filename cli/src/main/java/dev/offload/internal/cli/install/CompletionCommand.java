package dev.offload.internal.cli.install;

import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
        name = "completion",
        description = "Print the completion script for bash and zsh. Use it with: source <(offload completion)")
@SuppressWarnings("NullAway.Init") // picocli sets the field.
public final class CompletionCommand implements Runnable {
    @Spec
    CommandSpec command;

    @Override
    public void run() {
        System.out.println(AutoComplete.bash("offload", command.root().commandLine()));
    }
}
