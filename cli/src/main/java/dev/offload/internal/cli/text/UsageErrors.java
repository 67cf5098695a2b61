package dev.offload.internal.cli.text;

import dev.offload.internal.common.settings.Spelling;
import dev.offload.internal.settings.Words;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Puts a wrong command line into words, with the command or flag that was probably meant. */
public final class UsageErrors {
    private UsageErrors() {}

    public static String describe(ParameterException mistake) {
        // Also when picocli complains of something else, such as a missing argument that the wrong word has swallowed.
        List<String> unmatched = mistake instanceof UnmatchedArgumentException stray
                ? stray.getUnmatched()
                : mistake.getCommandLine().getUnmatchedArguments();
        if (unmatched.isEmpty()) {
            return String.valueOf(mistake.getMessage());
        }
        CommandSpec command = mistake.getCommandLine().getCommandSpec();
        String word = unmatched.get(0);
        if (word.startsWith("-")) {
            String flag = word.split("=", 2)[0];
            return "'" + flag + "' is not a flag here." + hintFor(flag, word, command);
        }
        return command.subcommands().isEmpty()
                ? String.valueOf(mistake.getMessage())
                : "'" + word + "' is not a command."
                        + Spelling.hint(word, command.subcommands().keySet());
    }

    private static String hintFor(String flag, String word, CommandSpec command) {
        Set<String> flags = command.optionsMap().keySet();
        if (flags.contains("--jvm-flag") && flag.matches("-([DX].+|ea|-add-.+|-enable-.+)")) {
            return " Give it to the JVM with --jvm-flag " + Words.quote(word);
        }
        // Every single letter is one slip from every other.
        return flag.length() > 2 ? Spelling.hint(flag, flags) : "";
    }
}
