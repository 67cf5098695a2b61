package dev.offload.internal.cli.standby;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.offload.internal.common.settings.Settings;
import dev.offload.internal.launcher.RunRequest;
import dev.offload.internal.settings.Setting;
import dev.offload.internal.settings.Words;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TimeZone;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;

/** What a standby's command must share with the run's, so that a difference shows now, and not in the hour of need. */
final class CommandDigest {
    private CommandDigest() {}

    /** By the words for each part. They are hashes, because values may be secrets. */
    static Map<String, String> of(RunRequest request, Settings settings) throws IOException {
        Map<String, String> parts = new TreeMap<>();
        parts.put("the main class", request.mainClass);
        parts.put("the program's arguments", Words.join(request.arguments));
        parts.put("the class path", request.classPath);
        parts.put("the working folder", Path.of("").toRealPath().toString());
        parts.put("--host-processes", String.valueOf(request.hostProcesses));
        parts.put(
                "the -D flags",
                Words.join(Stream.concat(request.hostJvmFlags.stream(), settings.words(Setting.RANK_JVM_FLAG).stream())
                        .filter(flag -> flag.startsWith("-D"))
                        .toList()));
        parts.put("--rank-env", Words.join(settings.words(Setting.RANK_ENV)));
        parts.put("--seed", String.valueOf(settings.number(Setting.SEED)));
        parts.put(
                "the locale",
                Locale.getDefault() + " " + Locale.getDefault(Locale.Category.FORMAT) + " " + Charset.defaultCharset());
        parts.put(
                "the time zone",
                TimeZone.getDefault().getRawOffset() + " "
                        + TimeZone.getDefault().getDSTSavings());
        parts.replaceAll(
                (name, value) -> UUID.nameUUIDFromBytes(value.getBytes(UTF_8)).toString());
        return parts;
    }

    static List<String> differences(Map<String, String> own, Map<String, String> other) {
        return own.keySet().stream()
                .filter(part -> !Objects.equals(own.get(part), other.get(part)))
                .toList();
    }
}
