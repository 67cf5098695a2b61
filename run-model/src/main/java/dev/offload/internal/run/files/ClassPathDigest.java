package dev.offload.internal.run.files;

import com.dynatrace.hash4j.hashing.HashStream128;
import com.dynatrace.hash4j.hashing.Hashing;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileSystemNotFoundException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Comparator;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import org.jspecify.annotations.Nullable;

/** A hash of what a class path holds. Moving it, or building it again from the same sources, does not change it. */
public final class ClassPathDigest {
    private static final Pattern BUILD_FACTS = Pattern.compile("META-INF/(MANIFEST.MF|maven/.*)");

    private final HashStream128 hash = Hashing.xxh3_128().hashStream();
    private final CodeFiles codeFiles = new CodeFiles();
    private final Set<Path> visited = new HashSet<>();
    private final Optional<Path> ownJars;
    private final List<Path> workFolders;

    private ClassPathDigest(Optional<Path> ownJars, List<Path> workFolders) {
        this.ownJars = ownJars;
        this.workFolders = workFolders;
    }

    /**
     * Hashes the entries, but for those in {@code ownJars}, so that a newer Offload can resume a run.
     *
     * @param workFolders where the run writes: of an entry that holds one, only the classes count
     */
    public static ClassPathDigest scan(String classPath, Optional<Path> ownJars, List<Path> workFolders)
            throws IOException {
        ClassPathDigest digest = new ClassPathDigest(ownJars, workFolders);
        for (String entry : classPath.split(File.pathSeparator, -1)) {
            digest.add(Path.of(entry).toAbsolutePath().normalize());
        }
        return digest;
    }

    public static String of(String classPath, Optional<Path> ownJars, List<Path> workFolders) throws IOException {
        return scan(classPath, ownJars, workFolders).text();
    }

    public String text() {
        return HexFormat.of().formatHex(hash.get().toByteArray());
    }

    public CodeFiles codeFiles() {
        return codeFiles;
    }

    /** The hash of a class file, or of one jar's own entries. */
    static String ofCodeFile(Path file) throws IOException {
        if (file.toString().endsWith(".class")) {
            return FileDigest.of(file);
        }
        try (JarFile zip = new JarFile(file.toFile(), false)) {
            return ofEntries(zip);
        }
    }

    private static String ofEntries(JarFile zip) {
        HashStream128 own = Hashing.xxh3_128().hashStream();
        addEntries(zip, own);
        return HexFormat.of().formatHex(own.get().toByteArray());
    }

    /** From the jar's directory alone. Its META-INF holds build dates. */
    private static void addEntries(JarFile zip, HashStream128 hash) {
        zip.stream()
                .filter(entry -> !entry.isDirectory()
                        && !BUILD_FACTS.matcher(entry.getName()).matches())
                .sorted(Comparator.comparing(ZipEntry::getName))
                .forEach(entry ->
                        hash.putString(entry.getName()).putLong(entry.getCrc()).putLong(entry.getSize()));
    }

    private void add(Path entry) throws IOException {
        if (!visited.add(entry)) {
            return;
        }
        if (Files.isDirectory(entry)) {
            addFolder(entry.toRealPath());
        } else if (Files.isRegularFile(entry)
                && ownJars.filter(entry::startsWith).isEmpty()) {
            addJar(entry);
        }
    }

    private void addJar(Path jar) throws IOException {
        FileState state = FileState.of(jar);
        try (JarFile zip = new JarFile(jar.toFile(), false)) {
            addEntries(zip, hash);
            codeFiles.add(jar, state, ofEntries(zip));
            addLinked(jar, zip.getManifest());
        } catch (java.util.zip.ZipException notAJar) {
            // The JVM ignores it too.
        }
    }

    /** With {@code java -jar}, or a class path that an IDE has shortened, the code is where a manifest points. */
    private void addLinked(Path jar, @Nullable Manifest manifest) throws IOException {
        String links = manifest == null ? null : manifest.getMainAttributes().getValue(Attributes.Name.CLASS_PATH);
        if (links == null || links.isBlank()) {
            return;
        }
        for (String link : links.strip().split("\\s+", 0)) {
            try {
                add(Path.of(jar.toRealPath().toUri().resolve(link)));
            } catch (IllegalArgumentException | FileSystemNotFoundException notALocalFile) {
                // There is nothing to hash.
            }
        }
    }

    private void addFolder(Path root) throws IOException {
        boolean classesOnly = workFolders.stream().anyMatch(folder -> folder.startsWith(root));
        Set<Path> files = new TreeSet<>();
        Files.walkFileTree(root, new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
                boolean couldBeAPackage =
                        folder.equals(root) || folder.getFileName().toString().matches("(?U)[\\w$]+");
                return classesOnly && !couldBeAPackage ? FileVisitResult.SKIP_SUBTREE : FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                if ((!classesOnly || file.toString().endsWith(".class")) && Files.isRegularFile(file)) {
                    files.add(file);
                }
                return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFileFailed(Path file, IOException unreadableForTheJvmToo) {
                return FileVisitResult.CONTINUE;
            }
        });
        for (Path file : files) {
            FileState state = FileState.of(file);
            String digest = FileDigest.of(file);
            hash.putString(root.relativize(file).toString()).putString(digest);
            if (file.toString().endsWith(".class")) {
                codeFiles.add(file, state, digest);
            }
        }
    }
}
