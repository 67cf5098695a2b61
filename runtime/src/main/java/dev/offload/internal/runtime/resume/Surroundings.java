package dev.offload.internal.runtime.resume;

import com.dynatrace.hash4j.hashing.Hashing;
import dev.offload.internal.common.settings.Settings;
import dev.offload.internal.run.files.FileState;
import dev.offload.internal.run.journal.Premise;
import dev.offload.internal.run.journal.Premise.Kind;
import dev.offload.internal.settings.Setting;
import java.io.File;
import java.lang.management.ManagementFactory;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TimeZone;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/** The premises of a run as this start of the host finds them. It gives digests, because values may be secrets. */
public final class Surroundings {
    /** What says where and how a run is placed, and so differs from one job to the next. */
    private static final Pattern PLACEMENT_VARIABLE =
            Pattern.compile("(SLURM|PBS|LSB|LSF|SGE|OMPI|PMIX?|PRTE|OFFLOAD|SSH|XDG|LD)_.*|.*_VISIBLE_DEVICES"
                    + "|JOB_ID|HOSTNAME|TMPDIR|PWD|PATH|HOME|USER|SHELL|TERM|DISPLAY");

    private static final Pattern JVM_PROPERTY =
            Pattern.compile("(offload|java|jdk|sun|com\\.sun|os|user|file|native|stdout|stderr)\\..*");

    private static final String UNSET = "unset";

    private final Map<Premise, String> given = new LinkedHashMap<>();
    private final Properties properties = (Properties) System.getProperties().clone();
    private final ClassLoader loader;

    public Surroundings(Settings settings, ClassLoader loader) {
        this.loader = loader;
        Stream.concat(
                        ManagementFactory.getRuntimeMXBean().getInputArguments().stream(),
                        settings.words(Setting.RANK_JVM_FLAG).stream())
                .filter(flag -> flag.startsWith("-D"))
                .forEach(flag -> addPair(Kind.FLAG, flag.substring(2), JVM_PROPERTY));
        settings.words(Setting.RANK_ENV).forEach(pair -> addPair(Kind.RANK_ENV, pair, PLACEMENT_VARIABLE));
        add(Kind.DEFAULT, "time zone", rulesOf(TimeZone.getDefault()));
        add(Kind.DEFAULT, "locale", Locale.getDefault() + " " + Locale.getDefault(Locale.Category.FORMAT));
        add(Kind.DEFAULT, "charset", Charset.defaultCharset().name());
        add(Kind.DEFAULT, "setting seed", String.valueOf(settings.number(Setting.SEED)));
        add(Kind.ARGUMENTS, "", String.join(" ", MainArguments.get()));
    }

    /** The premises that every run has, whatever its tasks use. */
    Set<Premise> given() {
        return given.keySet();
    }

    /** Those that an argument of {@code main} names, by itself or as in {@code --input=FILE}. */
    static Stream<Premise> filesOfMain() {
        // One that main has written already is no input.
        long startMillis = ManagementFactory.getRuntimeMXBean().getStartTime();
        return MainArguments.get().stream()
                .skip(1)
                .flatMap(word -> Stream.of(word, word.substring(word.indexOf('=') + 1)))
                .map(File::new)
                .filter(file -> file.isFile() && file.lastModified() < startMillis)
                .map(file -> new Premise(Kind.FILE, file.getAbsolutePath()));
    }

    boolean matches(Premise premise, @Nullable String digest) {
        return (premise.kind() == Kind.FILE && digest != null)
                ? FileState.matches(Path.of(premise.name()), digest)
                : digestOf(premise).equals(digest == null ? UNSET : digest);
    }

    public String digestOf(Premise premise) {
        String name = premise.name();
        return switch (premise.kind()) {
            case FLAG, RANK_ENV, DEFAULT, ARGUMENTS -> given.getOrDefault(premise, UNSET);
            case VARIABLE -> digest(PLACEMENT_VARIABLE.matcher(name).matches() ? null : System.getenv(name));
            case PROPERTY -> digest(JVM_PROPERTY.matcher(name).matches() ? null : properties.getProperty(name));
            case RESOURCE -> digestOfResource(name);
            case FILE -> FileState.of(Path.of(name)).digestOf(Path.of(name));
        };
    }

    /** A jar's resources are part of the class path's digest. Those of the working folder are not. */
    private String digestOfResource(String name) {
        var place = loader.getResource(name);
        if (place == null || !place.getProtocol().equals("file")) {
            return UNSET;
        }
        Path file = FileUtils.toFile(place).toPath();
        return FileState.of(file).digestOf(file);
    }

    /** Nodes may have other names for one zone, such as UTC and Etc/UTC, and a program may make up its own. */
    private static String rulesOf(TimeZone zone) {
        return zone.getRawOffset() + " " + zone.getDSTSavings();
    }

    private void addPair(Kind kind, String pair, Pattern leftOut) {
        String name = pair.split("=", 2)[0];
        if (!leftOut.matcher(name).matches()) {
            add(kind, name, pair);
        }
    }

    /** A name may be given twice, as for the host and for the ranks. */
    private void add(Kind kind, String name, String value) {
        given.merge(new Premise(kind, name), digest(value), (first, second) -> digest(first + second));
    }

    private static String digest(@Nullable String value) {
        return value == null ? UNSET : Long.toHexString(Hashing.xxh3_64().hashCharsToLong(value));
    }
}
