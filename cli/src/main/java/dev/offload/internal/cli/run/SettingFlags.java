package dev.offload.internal.cli.run;

import dev.offload.internal.settings.Setting;
import dev.offload.internal.settings.Words;
import java.lang.reflect.Field;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** A flag for every setting, made from the one list of them. Mixed into the commands that start a run. */
@CommandLine.Command
public final class SettingFlags {
    @CommandLine.Spec(CommandLine.Spec.Target.MIXEE)
    @SuppressWarnings("NullAway.Init") // picocli sets it.
    CommandSpec command;

    public static void addIfWanted(CommandLine subcommand) {
        if (subcommand.getMixins().values().stream().anyMatch(SettingFlags.class::isInstance)) {
            // The --seed of chaos chooses its faults. There the setting has its other spellings.
            CommandSpec spec = subcommand.getCommandSpec();
            Stream.of(Setting.values())
                    .filter(setting -> spec.findOption(setting.flag()) == null)
                    .map(SettingFlags::optionFor)
                    .forEach(spec::addOption);
        }
    }

    public Map<Setting, String> given() {
        Map<Setting, String> values = new EnumMap<>(Setting.class);
        for (Setting setting : Setting.values()) {
            OptionSpec option = command.commandLine().getParseResult().matchedOption(setting.flag());
            if (option != null && !(option.userObject() instanceof Field)) {
                Object value = option.getValue();
                values.put(
                        setting, value instanceof String[] words ? Words.join(List.of(words)) : String.valueOf(value));
            }
        }
        return values;
    }

    private static OptionSpec optionFor(Setting setting) {
        OptionSpec.Builder option = setting == Setting.RANKS
                ? OptionSpec.builder("-n", setting.flag())
                : OptionSpec.builder(setting.flag());
        boolean showsDefault = !setting.fallback().isEmpty() && setting.kind() != Setting.Kind.SWITCH;
        // To picocli a description is a format.
        option.description(setting.description().replace("%", "%%")
                + (showsDefault ? " Default: " + setting.fallback() + "." : ""));
        return switch (setting.kind()) {
            case SWITCH -> option.type(boolean.class).arity("0").build();
            case FLAGS ->
                option.type(String[].class).arity("1").paramLabel("FLAG").build();
            case VARIABLES ->
                option.type(String[].class).arity("1").paramLabel("NAME=VALUE").build();
            case NODE_RESOURCES ->
                option.type(String[].class)
                        .arity("1")
                        .paramLabel("[NODE:]NAME=AMOUNT")
                        .build();
            case NAMED_COUNTS ->
                option.type(String[].class).arity("1").paramLabel("NAME=COUNT").build();
            default ->
                option.type(String.class).paramLabel(setting.kind().name()).build();
        };
    }
}
