package dev.offload.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.internal.settings.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What somebody can do who has only the archive, unpacked into a path with spaces. */
class ArchiveTest {
    private static final String OFFLOAD = "'the archive/offload/bin/offload'";

    @RegisterExtension
    final Shell shell = new Shell();

    @BeforeEach
    void unpack() throws Exception {
        shell.run(0, Words.quote(Shell.CHECKOUT + "/cli/pack") + " offload.tar.gz");
        shell.run(0, "mkdir 'the archive'; tar -xzf offload.tar.gz -C 'the archive'");
    }

    @Test
    void aNewProjectPassesItsTestsInBothModesWithoutAnInstall() throws Exception {
        assertThat(shell.folder().resolve("the archive/offload").toFile().list())
                .contains("LICENSE", "README.md", "docs");
        String steps = stepsOf(shell.run(0, OFFLOAD + " new 'My <first> one'"));
        assertThat(steps).contains("export PATH=", "the archive/offload/bin", "./mvnw test");
        assertThat(shell.folder().resolve("My <first> one/pom.xml"))
                .content()
                .contains("<artifactId>my-first-one</artifactId>");

        Shell.Command followed = follow(steps.substring(0, steps.indexOf("  offload run")));
        assertThat(followed.output()).contains("Tests run: 4, Failures: 0, Errors: 0, Skipped: 0");
        assertThat(followed.output() + followed.errors()).doesNotContain("WARNING");
        assertThat(shell.folder().resolve("repository/dev/offload/offload-testkit"))
                .as("taken from the project, and not from an earlier install")
                .isDirectoryRecursivelyContaining("glob:**.jar");

        Files.writeString(shell.folder().resolve("My <first> one/pom.xml"), "edited");
        assertThat(shell.run(2, OFFLOAD + " new 'My <first> one'").errors()).contains("not an empty folder");
        assertThat(shell.folder().resolve("My <first> one/pom.xml")).hasContent("edited");
    }

    @Test
    @Tag("soak")
    void theDemoAndAProgramRunAfterTheArchiveHasMoved() throws Exception {
        shell.run(0, OFFLOAD + " --version; mv 'the archive' 'an other'; ln -s 'an other/offload/bin/offload' link");
        assertThat(shell.run(0, "./link demo").output()).contains("the same, bit for bit");
        assertThat(follow(stepsOf(shell.run(0, "./link new pi"))).output()).containsPattern("3\\.1\\d*\n$");
    }

    private static String stepsOf(Shell.Command newProject) throws IOException {
        return newProject.output().lines().filter(line -> line.startsWith("  ")).collect(Collectors.joining("\n"));
    }

    /** With a local repository of the test's own, which only reads the user's. */
    private Shell.Command follow(String steps) throws Exception {
        String maven = "./mvnw --batch-mode -Dmaven.repo.local=../repository -Dmaven.repo.local.tail="
                + Words.quote(System.getProperty("localRepository"));
        return shell.run(0, steps.replace("./mvnw", maven));
    }
}
