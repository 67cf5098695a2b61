package dev.offload.internal.launcher.archive;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/** Finds out whether some jars can go to the front of a class path without hiding a class or a resource. */
final class ClassPathOrder {
    private static final String VERSIONS = "META-INF/versions/";

    private final Map<String, List<Long>> checksums = new HashMap<>();
    private final Set<String> folders = new HashSet<>();
    private final Set<Path> visited = new HashSet<>();

    private ClassPathOrder() {}

    /** True if whatever both sides hold is the same on both. When in doubt, false. */
    static boolean canOvertake(List<String> jars, List<String> overtaken) {
        ClassPathOrder order = new ClassPathOrder();
        try {
            for (String jar : jars) {
                order.index(jar);
            }
            for (String entry : overtaken) {
                if (order.hides(Path.of(entry).toAbsolutePath())) {
                    return false;
                }
            }
            return true;
        } catch (IOException | RuntimeException unreadable) {
            return false;
        }
    }

    private void index(String jar) throws IOException {
        try (ZipFile zip = new ZipFile(jar)) {
            for (ZipEntry entry : Collections.list(zip.entries())) {
                String name = withoutVersion(entry.getName());
                if (!entry.isDirectory() && !describesItsJar(name)) {
                    checksums.computeIfAbsent(name, unused -> new ArrayList<>()).add(entry.getCrc());
                    folders.add(name.substring(0, name.lastIndexOf('/') + 1));
                }
            }
        }
    }

    private boolean hides(Path entry) throws IOException {
        if (!visited.add(entry)) {
            return false;
        }
        if (entry.endsWith("*")) {
            for (String name : namesIn(entry.resolveSibling("").toFile())) {
                if ((name.endsWith(".jar") || name.endsWith(".JAR")) && hides(entry.resolveSibling(name))) {
                    return true;
                }
            }
            return false;
        }
        return Files.isDirectory(entry) ? hidesInFolder(entry.toFile()) : Files.exists(entry) && hidesInJar(entry);
    }

    /** Looks only where the jars have something, because the folder may be as large as a user's home. */
    private boolean hidesInFolder(File root) throws IOException {
        for (String folder : folders) {
            for (String name : namesIn(new File(root, folder))) {
                List<Long> known = checksums.get(folder + name);
                if (known != null && !known.contains(FileUtils.checksumCRC32(new File(root, folder + name)))) {
                    return true;
                }
            }
        }
        return false;
    }

    private boolean hidesInJar(Path path) throws IOException {
        try (JarFile jar = new JarFile(path.toFile(), false)) {
            for (ZipEntry entry : Collections.list(jar.entries())) {
                List<Long> known = checksums.get(withoutVersion(entry.getName()));
                if (known != null && !known.contains(entry.getCrc())) {
                    return true;
                }
            }
            for (String link : linksOf(jar.getManifest())) {
                if (hides(Path.of(path.toRealPath().toUri().resolve(link)))) {
                    return true;
                }
            }
            return false;
        }
    }

    private static List<String> linksOf(@Nullable Manifest manifest) {
        String links = manifest == null ? null : manifest.getMainAttributes().getValue(Attributes.Name.CLASS_PATH);
        return links == null || links.isBlank()
                ? List.of()
                : List.of(links.strip().split("\\s+", 0));
    }

    private static String[] namesIn(File folder) {
        return Objects.requireNonNullElse(folder.list(), new String[0]);
    }

    private static String withoutVersion(String name) {
        return name.startsWith(VERSIONS) ? name.substring(name.indexOf('/', VERSIONS.length()) + 1) : name;
    }

    /** Manifests, licences and the like, which nearly all jars have under the same names. */
    private static boolean describesItsJar(String name) {
        return name.equals("module-info.class")
                || (name.startsWith("META-INF/") && !name.startsWith("META-INF/services/"));
    }
}
