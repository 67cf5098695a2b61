package dev.offload.internal.common.settings;

import dev.offload.OffloadException;
import dev.offload.internal.settings.Setting;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Checks the names under which settings are given. A misspelt one is refused. Any other property or variable with our
 * prefix may be another program's, so it is only pointed out.
 */
public final class SettingNames {
    /** Offload's own properties and variables that are not settings. */
    private static final Pattern OTHERS = Pattern.compile("offload\\.(home|root|openmpi|device\\.limit|test\\..*)"
            + "|OFFLOAD_(HOME|CACHE|OPENMPI.*|IGNORE_SIGNALS|IN_RANK|HOST_PLACES|DEMO_.*|PEERS_.*|TEST_.*)");

    private static final Pattern PREFIX = Pattern.compile("(?i)offload[._-]");
    private static final List<String> KEYS =
            Stream.of(Setting.values()).map(Setting::key).toList();

    /** A property or variable that looks like a setting and is none. */
    private record Stray(String name, String key, Function<Setting, String> spelling) {
        String hint(Optional<String> meant) {
            return meant.map(right -> Spelling.didYouMean(spelling.apply(named(right))))
                    .orElse("");
        }
    }

    private SettingNames() {}

    /** The setting with this name, in any letter case; or an IllegalArgumentException that says what was meant. */
    public static Setting named(String key) {
        return Stream.of(Setting.values())
                .filter(setting -> setting.key().equalsIgnoreCase(key.strip()))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("'" + key + "' is not a setting."
                        + Spelling.nearest(PREFIX.matcher(key).replaceFirst(""), KEYS)
                                .map(Spelling::didYouMean)
                                .orElse(" Choose from: " + String.join(", ", KEYS))));
    }

    /** A sentence for each name that has no effect. */
    public static List<String> describeIgnored(Properties properties, Map<String, String> variables) {
        return straysIn(properties, variables).stream()
                .map(stray -> stray.name + " is not a setting, and is ignored."
                        + stray.hint(Spelling.nearest(stray.key, KEYS)))
                .toList();
    }

    static void refuseMisspelt(Properties properties, Map<String, String> variables) {
        for (Stray stray : straysIn(properties, variables)) {
            Optional<String> meant = Spelling.misspelt(stray.key, KEYS);
            if (meant.isPresent()) {
                throw new OffloadException(stray.name + " is not a setting." + stray.hint(meant));
            }
        }
    }

    private static List<Stray> straysIn(Properties properties, Map<String, String> variables) {
        Set<String> propertyNames = new TreeSet<>(properties.stringPropertyNames());
        if (variables.containsKey("OFFLOAD_IN_RANK")) {
            // A rank's own label. Anywhere else, it is a slip for "ranks".
            propertyNames.remove("offload.rank");
        }
        List<Stray> strays = new ArrayList<>();
        addStrays(propertyNames, "-D", setting -> "-D" + setting.property(), strays);
        addStrays(new TreeSet<>(variables.keySet()), "", Setting::variable, strays);
        return strays;
    }

    private static void addStrays(Set<String> names, String lead, Function<Setting, String> spelling, List<Stray> to) {
        for (String name : names) {
            Matcher prefix = PREFIX.matcher(name);
            if (prefix.lookingAt()
                    && !OTHERS.matcher(name).matches()
                    && Stream.of(Setting.values()).map(spelling).noneMatch((lead + name)::equals)) {
                to.add(new Stray(lead + name, name.substring(prefix.end()), spelling));
            }
        }
    }
}
