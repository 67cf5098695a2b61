package dev.offload.internal.cli.install;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;

/**
 * A Maven repository of Offload's own artifacts, inside a new project. With it the project builds wherever it is copied,
 * and after the installation has moved.
 */
final class ProjectRepository {
    private static final String SNAPSHOT = "SNAPSHOT";
    private static final String SNAPSHOT_METADATA = """
        <metadata>
          <groupId>dev.offload</groupId>
          <artifactId>%s</artifactId>
          <version>%s</version>
          <versioning>
            <snapshot>
              <timestamp>%s</timestamp>
              <buildNumber>1</buildNumber>
            </snapshot>
            <lastUpdated>%s</lastUpdated>
          </versioning>
        </metadata>
        """;

    private final Path folder;
    private final String release;

    /** Maven would never replace a snapshot without a date, once it has one of the same release in its cache. */
    private final String date = DateTimeFormatter.ofPattern("yyyyMMdd.HHmmss")
            .withZone(ZoneOffset.UTC)
            .format(Instant.now());

    ProjectRepository(Path folder, String release) {
        this.folder = folder;
        this.release = release;
    }

    void fill() throws IOException {
        Path jars = Installation.root();
        add("offload-bom", "pom", jars.resolve("new/bom/pom.xml"));
        add("offload-parent", "pom", jars.resolve("new/pom.xml"));
        addJar(jars.resolve("new/offload-testkit.jar"));
        addJar(jars.resolve("command/offload-launcher.jar"));
        try (DirectoryStream<Path> forPrograms = Files.newDirectoryStream(jars.resolve("lib"), "offload-*.jar")) {
            for (Path jar : forPrograms) {
                addJar(jar);
            }
        }
    }

    private void addJar(Path jar) throws IOException {
        String artifact = jar.getFileName().toString().replace(".jar", "");
        add(artifact, "jar", jar);
        try (FileSystem contents = FileSystems.newFileSystem(jar)) {
            add(artifact, "pom", contents.getPath("META-INF/maven/dev.offload", artifact, "pom.xml"));
        }
    }

    private void add(String artifact, String extension, Path source) throws IOException {
        Path place = Files.createDirectories(
                folder.resolve("dev/offload").resolve(artifact).resolve(release));
        String name = artifact + "-" + release.replace(SNAPSHOT, date + "-1") + "." + extension;
        Files.write(place.resolve(name), Files.readAllBytes(source));
        if (release.endsWith(SNAPSHOT)) {
            Files.writeString(
                    place.resolve("maven-metadata.xml"),
                    SNAPSHOT_METADATA.formatted(artifact, release, date, date.replace(".", "")));
        }
    }
}
