package dev.offload.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.offload.internal.settings.Words;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A program under the newest JDK in /usr/lib/jvm whose release is not that of the tests. */
class OtherJdkTest {
    private static final Pattern RELEASE = Pattern.compile("JAVA_VERSION=\"(\\d+)");

    @RegisterExtension
    final Shell shell = new Shell();

    @Test
    @Tag("soak")
    void aProgramCompilesAndRunsWithoutWarnings() throws Exception {
        Optional<Path> jdk = otherJdk();
        assumeTrue(jdk.isPresent(), "no second JDK is installed");
        String pi = Words.quote(Shell.CHECKOUT + "/cli/src/main/project/src/main/java/org/example/Pi.java");
        Shell.Command all = shell.run(0, """
                export JAVA_HOME=%s
                jars=$(offload classpath)
                "$JAVA_HOME/bin/javac" -proc:full -cp "$jars" -d out %s
                "$JAVA_HOME/bin/java" -cp "out:$jars" org.example.Pi 2
                offload run -n 1 -cp out org.example.Pi 2""".formatted(Words.quote(jdk.get().toString()), pi));
        assertThat(all.errors().lines())
                .allMatch(line -> line.startsWith("offload: ") && !line.contains("warning"), "is a note of Offload's");
        assertThat(all.output()).matches("(3\\.1\\d*\n){2}");
    }

    private static Optional<Path> otherJdk() throws IOException {
        TreeMap<Integer, Path> byRelease = new TreeMap<>();
        for (File folder :
                Optional.ofNullable(new File("/usr/lib/jvm").listFiles()).orElse(new File[0])) {
            Path jdk = folder.toPath();
            if (Files.exists(jdk.resolve("bin/javac")) && Files.exists(jdk.resolve("release"))) {
                Matcher release = RELEASE.matcher(Files.readString(jdk.resolve("release")));
                if (release.find()) {
                    byRelease.put(Integer.valueOf(release.group(1)), jdk);
                }
            }
        }
        byRelease.remove(Runtime.version().feature());
        return byRelease.tailMap(17, true).descendingMap().values().stream().findFirst();
    }
}
