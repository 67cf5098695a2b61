package dev.offload.internal.runtime.folder;

import com.dynatrace.hash4j.hashing.HashStream128;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.offload.internal.runtime.codec.FileDigest;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** A hash of what a class path holds. Moving it, or building it again from the same sources, does not change it. */
public final class ClassPathDigest {
    private final HashStream128 hash = Hashing.xxh3_128().hashStream();
    private final List<Path> workFolders;

    private ClassPathDigest(List<Path> workFolders) {
        this.workFolders = workFolders;
    }

    /**
     * Hashes the entries, but for those in {@code ownJars}, so that a newer Offload can resume a run.
     *
     * @param workFolders where the run writes: of an entry that holds one, only the classes count
     */
    public static String of(String classPath, Optional<Path> ownJars, List<Path> workFolders) throws IOException {
        ClassPathDigest digest = new ClassPathDigest(workFolders);
        for (String entry : classPath.split(File.pathSeparator, -1)) {
            Path path = Path.of(entry).toAbsolutePath().normalize();
            if (Files.isDirectory(path)) {
                digest.addFolder(path.toRealPath());
            } else if (Files.isRegularFile(path)
                    && ownJars.filter(path::startsWith).isEmpty()) {
                digest.addJar(path);
            }
        }
        return HexFormat.of().formatHex(digest.hash.get().toByteArray());
    }

    /** From the jar's directory alone. Its META-INF holds build dates. */
    private void addJar(Path jar) throws IOException {
        try (ZipFile zip = new ZipFile(jar.toFile())) {
            zip.stream()
                    .filter(entry ->
                            !entry.isDirectory() && !entry.getName().matches("META-INF/(MANIFEST.MF|maven/.*)"))
                    .sorted(Comparator.comparing(ZipEntry::getName))
                    .forEach(entry -> hash.putString(entry.getName())
                            .putLong(entry.getCrc())
                            .putLong(entry.getSize()));
        } catch (java.util.zip.ZipException notAJar) {
            // The JVM ignores it too.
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
            hash.putString(root.relativize(file).toString()).putString(FileDigest.of(file));
        }
    }
}
