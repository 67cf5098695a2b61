package dev.offload.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.internal.settings.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Builds the sample project outside the reactor, against a repository that holds what {@code mvnw install} would. */
class SampleProjectTest {
    private static final String VERSION = System.getProperty("offloadVersion");

    @RegisterExtension
    final Shell shell = new Shell();

    @Test
    void itsTestsPassInBothModes() throws Exception {
        FileUtils.copyDirectory(
                Shell.CHECKOUT.resolve("examples/fault-tests").toFile(),
                shell.folder().toFile());
        install("offload-parent", Shell.CHECKOUT);
        for (String module : List.of(
                "offload-api",
                "offload-processor",
                "recovery",
                "checkpoint-store",
                "devices",
                "openmpi",
                "runtime",
                "launcher",
                "testkit")) {
            String artifact = module.startsWith("offload-") ? module : "offload-" + module;
            String jar = artifact + "-" + VERSION + ".jar";
            Files.copy(
                    Shell.CHECKOUT.resolve(module).resolve("target").resolve(jar),
                    install(artifact, Shell.CHECKOUT.resolve(module)).resolve(jar));
        }
        String maven = Words.join(List.of(
                System.getProperty("mavenHome") + "/bin/mvn",
                "--batch-mode",
                "-Dmaven.repo.local.tail=" + System.getProperty("localRepository")));
        assertThat(shell.run(0, maven + " -Dmaven.repo.local=\"$PWD/repository\" test")
                        .output())
                .contains("Tests run: 4, Failures: 0, Errors: 0, Skipped: 0");
    }

    private Path install(String artifact, Path module) throws IOException {
        Path folder =
                Files.createDirectories(shell.folder().resolve("repository/dev/offload/" + artifact + "/" + VERSION));
        Files.copy(module.resolve("pom.xml"), folder.resolve(artifact + "-" + VERSION + ".pom"));
        return folder;
    }
}
