package dev.offload.internal.launcher.archive;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClassArchiveTest {
    private static final String PROGRAM = Nothing.class.getName();

    @TempDir
    Path folder;

    private Path ours;

    static final class Nothing {
        private Nothing() {}

        public static void main(String[] args) {}
    }

    static final class ForEver {
        private ForEver() {}

        public static void main(String[] args) throws InterruptedException {
            Thread.currentThread().join();
        }
    }

    @BeforeEach
    void writeOurJar() throws IOException {
        ours = jar("ours.jar", "a/B.class", "ours".getBytes(UTF_8));
    }

    @Test
    void theJarsGoFirstIfThatHidesNothing() throws IOException {
        Path copy = jar("copy.jar", "a/B.class", "ours".getBytes(UTF_8));
        Files.writeString(Files.createDirectories(folder.resolve("out/a")).resolve("C.class"), "theirs");
        String theirs = copy + ":" + folder.resolve("out") + "::missing";
        assertThat(behind(theirs, PROGRAM).orElseThrow().classPath()).isEqualTo(ours + ":" + theirs);
    }

    @Test
    void aProgramsOwnVersionOfAClassStillWins() throws IOException {
        byte[] theirs = "theirs".getBytes(UTF_8);
        Files.createDirectory(folder.resolve("lib"));
        Files.write(Files.createDirectories(folder.resolve("out/a")).resolve("B.class"), theirs);
        jar("lib/plain.jar", "a/B.class", theirs);
        jar("versioned.jar", "META-INF/versions/11/a/B.class", theirs);
        jar("linked.jar", "META-INF/MANIFEST.MF", "Class-Path: lib/plain.jar\n".getBytes(UTF_8));
        for (String entry : List.of("out", "lib/plain.jar", "lib/*", "versioned.jar", "linked.jar")) {
            assertThat(behind(folder + "/" + entry, PROGRAM)).as(entry).isEmpty();
        }
    }

    @Test
    void itIsMadeAnewForAChangedJarAndTheOldestGo() throws Exception {
        ClassArchive archive = archiveOf(Nothing.class);
        Files.createDirectory(archives());
        for (int i = 0; i < ArchiveMaker.MOST_ARCHIVES; i++) {
            Files.setLastModifiedTime(Files.createFile(archives().resolve(i + ".jsa")), FileTime.fromMillis(i * 1000L));
        }
        assertThat(archive.jvmFlags(List.of(), Map.of())).isEmpty();
        archive.make();
        assertThat(archive.jvmFlags(List.of("-Xmx1g"), Map.of())).isNotEmpty();
        assertThat(archive.jvmFlags(List.of("-XX:AOTCache=app.aot"), Map.of())).isEmpty();
        assertThat(archives().toFile().list())
                .hasSize(ArchiveMaker.MOST_ARCHIVES + 1)
                .contains("lock")
                .doesNotContain("0.jsa");

        Files.setLastModifiedTime(ours, FileTime.fromMillis(0));
        assertThat(behind("", PROGRAM).orElseThrow().jvmFlags(List.of(), Map.of()))
                .isEmpty();
    }

    @Test
    void aMakerThatIsStoppedLeavesNothing() throws IOException {
        archiveOf(ForEver.class).startMaking().close();
        assertThat(ProcessHandle.current().descendants()).isEmpty();
        assertThat(archives().toFile().list()).containsExactly("lock");
    }

    private ClassArchive archiveOf(Class<?> program) throws IOException {
        String name = program.getName().replace('.', '/') + ".class";
        try (var bytes = program.getResourceAsStream("/" + name)) {
            jar("ours.jar", name, bytes.readAllBytes());
        }
        return behind("", program.getName()).orElseThrow();
    }

    private Optional<ClassArchive> behind(String theirs, String rehearsal) {
        return ClassArchive.of(theirs + ":" + ours, ours::equals, rehearsal, folder);
    }

    private Path archives() {
        return folder.resolve("classes");
    }

    private Path jar(String name, String entry, byte[] content) throws IOException {
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(folder.resolve(name)))) {
            zip.putNextEntry(new ZipEntry(entry));
            zip.write(content);
        }
        return folder.resolve(name);
    }
}
