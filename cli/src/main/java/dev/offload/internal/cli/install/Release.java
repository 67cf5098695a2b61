package dev.offload.internal.cli.install;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.util.Properties;
import picocli.CommandLine.IVersionProvider;

/** Offload's release, which Maven writes into the command's jar. */
public final class Release implements IVersionProvider {
    @Override
    public String[] getVersion() throws IOException {
        return new String[] {"offload " + number()};
    }

    static String number() throws IOException {
        Properties artifact = new Properties();
        try (InputStream file =
                Release.class.getResourceAsStream("/META-INF/maven/dev.offload/offload-cli/pom.properties")) {
            artifact.load(requireNonNull(file, "start this with bin/offload"));
        }
        return artifact.getProperty("version");
    }
}
