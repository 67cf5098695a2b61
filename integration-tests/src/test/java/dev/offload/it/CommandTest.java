package dev.offload.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What the command does before any run. */
class CommandTest {
    @RegisterExtension
    final Shell shell = new Shell();

    @Test
    void itTellsItsVersionWithoutAnOpenMpi() throws Exception {
        assertThat(shell.run(0, "OFFLOAD_OPENMPI=/nowhere offload --version").output())
                .isEqualTo("offload " + System.getProperty("offloadVersion") + "\n");
    }

    @Test
    void bashCompletesCommandsAndSettings() throws Exception {
        String completions = shell.run(0, """
                        set +e
                        source <(offload completion)
                        read -r _ _ _ _ function _ < <(complete -p offload)
                        for COMP_LINE in 'offload doc' 'offload run --rank-t'; do
                          read -ra COMP_WORDS <<<"$COMP_LINE"
                          COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
                          "$function"
                          echo "${COMPREPLY[*]}"
                        done""").output();
        assertThat(completions).isEqualTo("doctor\n--rank-timeout\n");
    }

    @Test
    void anOldJavaIsRefused() throws Exception {
        shell.run(0, "mkdir -p old/bin");
        Files.writeString(shell.folder().resolve("old/bin/java"), "#!/bin/sh\necho 'openjdk version \"11.0.2\"' >&2\n");
        assertThat(shell.run(1, "chmod +x old/bin/java; JAVA_HOME=old offload --version")
                        .errors())
                .contains("Java 17 or later", "old/bin/java is 11.0.2", "JAVA_HOME");
    }
}
