package dev.offload.internal.runtime.process.setup;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.offload.internal.common.launch.JvmFlags;
import dev.offload.internal.common.settings.Settings;
import dev.offload.internal.settings.Setting;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Properties;
import java.util.TimeZone;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The host's properties, time zone, locale and charset, for its ranks. What the user has set for the ranks alone is
 * left to them.
 */
public final class JavaDefaults {
    /** Properties that describe a JVM or its node, or that it has settled by the time that it runs any code. */
    private static final Pattern NOT_PASSED = Pattern.compile(
            "java\\.(home|class\\..*|library\\.path|version.*|vendor.*|vm\\..*|runtime\\..*|specification\\..*)"
                    + "|os\\..*|user\\.dir|jdk\\.(debug|module\\..*)|com\\.sun\\.management.*|.*\\b(file|native|jnu|std\\w+)\\.encoding"
                    + "|sun\\.(java|boot|cpu|arch|os|management|io\\.unicode)\\..*");

    private static final Pattern LOCALE_PROPERTY = Pattern.compile("user\\.(language|country|region|script|variant).*");
    private static final String ZONE_PROPERTY = "user.timezone";

    // The keys of the text.
    private static final String PROPERTY = "-D";
    private static final String ZONE = "zone";
    private static final String LOCALE = "locale";

    private final List<String> rankFlags;
    private final List<String> rankVariables;

    JavaDefaults(Settings settings) {
        rankFlags = settings.words(Setting.RANK_JVM_FLAG);
        rankVariables = settings.words(Setting.RANK_ENV);
    }

    /** A JVM's charsets can be chosen only as it starts. */
    List<String> flags() {
        List<String> flags = new ArrayList<>();
        if (!ranksHaveVariable("LANG|LC_ALL|LC_CTYPE")) {
            flags.add("-Dfile.encoding=" + Charset.defaultCharset().name());
            Stream.of("stdout.encoding", "stderr.encoding")
                    .filter(name -> System.getProperty(name) != null)
                    .forEach(name -> flags.add("-D" + name + "=" + System.getProperty(name)));
        }
        return flags;
    }

    /** The rest, as it is now, in ASCII for {@link #apply}. */
    String capture() throws IOException {
        Properties all = new Properties();
        Properties system = (Properties) System.getProperties().clone();
        boolean ownLocale = ranksHaveVariable("LANG|LC_.*")
                || rankFlags.stream()
                        .anyMatch(flag ->
                                LOCALE_PROPERTY.matcher(flag.substring(2)).matches());
        for (String name : system.stringPropertyNames()) {
            if (!NOT_PASSED.matcher(name).matches()
                    && !ranksHaveProperty(name)
                    && !name.equals(ZONE_PROPERTY)
                    && !(ownLocale && LOCALE_PROPERTY.matcher(name).matches())) {
                all.setProperty(PROPERTY + name, system.getProperty(name));
            }
        }
        if (!ranksHaveVariable("TZ") && !ranksHaveProperty(ZONE_PROPERTY)) {
            TimeZone zone = TimeZone.getDefault();
            all.setProperty(PROPERTY + ZONE_PROPERTY, zone.getID());
            if (!zone.equals(TimeZone.getTimeZone(zone.getID()))) {
                all.setProperty(ZONE, serialize(zone));
            }
        }
        if (!ownLocale) {
            all.setProperty(LOCALE, describe(Locale.getDefault()));
            for (Locale.Category category : Locale.Category.values()) {
                all.setProperty(LOCALE + category, describe(Locale.getDefault(category)));
            }
        }
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        all.store(text, null);
        return text.toString(ISO_8859_1);
    }

    /** In a rank, before any of the program's code. */
    public static void apply(Path captured) throws IOException, ClassNotFoundException {
        Properties all = new Properties();
        try (InputStream in = Files.newInputStream(captured)) {
            all.load(in);
        }
        for (String key : all.stringPropertyNames()) {
            if (key.startsWith(PROPERTY)) {
                System.setProperty(key.substring(PROPERTY.length()), all.getProperty(key));
            }
        }
        // Null has it read from the property when it is first needed, which spares most ranks the loading of the zones.
        TimeZone.setDefault(all.containsKey(ZONE) ? (TimeZone) deserialize(all.getProperty(ZONE)) : null);
        if (all.containsKey(LOCALE)) {
            Locale.setDefault(localeOf(all.getProperty(LOCALE)));
            for (Locale.Category category : Locale.Category.values()) {
                Locale.setDefault(category, localeOf(all.getProperty(LOCALE + category)));
            }
        }
    }

    private boolean ranksHaveVariable(String names) {
        return rankVariables.stream().anyMatch(variable -> variable.matches("(?s)(" + names + ")=.*"));
    }

    private boolean ranksHaveProperty(String name) {
        return JvmFlags.propertyIn(rankFlags, name).isPresent();
    }

    /** Its tag, unless that loses something: serialization would slow the start of every rank. */
    private static String describe(Locale locale) throws IOException {
        String tag = locale.toLanguageTag();
        return Locale.forLanguageTag(tag).equals(locale) ? tag : "=" + serialize(locale);
    }

    private static Locale localeOf(String description) throws IOException, ClassNotFoundException {
        return description.startsWith("=")
                ? (Locale) deserialize(description.substring(1))
                : Locale.forLanguageTag(description);
    }

    private static String serialize(Object value) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(value);
        }
        return Base64.getEncoder().encodeToString(bytes.toByteArray());
    }

    private static Object deserialize(String text) throws IOException, ClassNotFoundException {
        return new ObjectInputStream(
                        new ByteArrayInputStream(Base64.getDecoder().decode(text)))
                .readObject();
    }
}
