package dev.offload.internal.runtime.process.setup;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.offload.internal.common.launch.ShellVariables;
import dev.offload.internal.common.settings.Settings;
import dev.offload.internal.devices.Devices;
import dev.offload.internal.settings.Setting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The variables that a rank gets from its host, on top of those that mpiexec gives it on its node. Each char of them
 * stands for one byte, because Java's view of them loses what the host's locale cannot read.
 */
final class RankVariables {
    private final Map<String, String> variables = new LinkedHashMap<>();
    private final String temporary;

    RankVariables(Settings settings) throws IOException {
        Stream.of(Files.readString(Path.of("/proc/self/environ"), ISO_8859_1).split("\0"))
                .forEach(this::put);
        variables.keySet().removeIf(ShellVariables::isNodesOwn);
        temporary = variables.getOrDefault("TMPDIR", "");
        variables.remove("TMPDIR");
        put(ShellVariables.IN_RANK + "=1");
        put("OMP_NUM_THREADS=" + settings.count(Setting.CORES_PER_RANK));
        setLibraries();
        Map<String, String> ranksOwn = new LinkedHashMap<>();
        settings.words(Setting.RANK_ENV).stream()
                .map(variable -> asBytes(variable).split("=", 2))
                .forEach(pair -> ranksOwn.put(pair[0], pair[1]));
        variables.putAll(ranksOwn);
        ShellVariables.record(ranksOwn, variables);
    }

    static String asBytes(String text) {
        return new String(text.getBytes(UTF_8), ISO_8859_1);
    }

    /** The host's TMPDIR, or nothing. It holds only on the nodes that have that folder. */
    String temporary() {
        return temporary;
    }

    /** As {@code NAME=VALUE}. */
    Stream<String> others() {
        return variables.entrySet().stream().map(Object::toString);
    }

    /** Leaves out those that the keeper preloads, and notes for the rank's children which are not the user's. */
    private void setLibraries() {
        List<String> added = new ArrayList<>(entriesOf(variables.get(ShellVariables.ADDED)));
        Map<String, String> users = new HashMap<>(System.getenv());
        users.put(
                "LD_PRELOAD",
                entriesOf(users.get("LD_PRELOAD")).stream()
                        .filter(entry -> !added.contains(entry))
                        .collect(Collectors.joining(":")));
        variables.put("LD_PRELOAD", asBytes(users.getOrDefault("LD_PRELOAD", "")));
        Devices.rankEnvironment(Path.of(System.getProperty("java.home")), users).forEach((name, value) -> {
            variables.put(name, asBytes(value));
            entriesOf(value).stream()
                    .filter(entry -> name.startsWith("LD_")
                            && !entriesOf(users.get(name)).contains(entry))
                    .forEach(entry -> added.add(asBytes(entry)));
        });
        variables.put(ShellVariables.ADDED, String.join(":", added));
    }

    private static List<String> entriesOf(@Nullable String list) {
        return list == null || list.isEmpty() ? List.of() : List.of(list.split(":"));
    }

    private void put(String variable) {
        int equals = variable.indexOf('=');
        if (equals > 0) {
            variables.put(variable.substring(0, equals), variable.substring(equals + 1));
        }
    }
}
