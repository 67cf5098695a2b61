package dev.offload.internal.launcher.archive;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.offload.internal.common.launch.CacheFolder;
import dev.offload.internal.common.launch.JvmFlags;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A class-data archive in the user's cache, from which hosts and ranks map classes that they would otherwise parse and
 * verify. The JVM takes one only for the jars at the front of its class path.
 */
public final class ClassArchive {
    /** Flags with which the user takes charge of class sharing, or with which the JVM would complain of an archive. */
    private static final Pattern CONFLICT = Pattern.compile("-Xshare|-XX:\\S*(Shared(Archive|Class|Spaces)|Archive|AOT)"
            + "|java\\.system\\.class\\.loader|--(patch-module|limit-modules|upgrade-module-path)");

    static final List<String> FLAG_VARIABLES = List.of("JDK_JAVA_OPTIONS", "JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS");

    private final Path file;
    private final List<String> jars;
    private final String classPath;
    private final String rehearsal;

    private ClassArchive(Path file, List<String> jars, String classPath, String rehearsal) {
        this.file = file;
        this.jars = jars;
        this.classPath = classPath;
        this.rehearsal = rehearsal;
    }

    /**
     * The archive of the chosen jars, which may not exist yet. There is none if putting them first would change what a
     * program loads.
     *
     * @param rehearsal a main class in those jars, which loads what is worth keeping
     */
    public static Optional<ClassArchive> of(String classPath, Predicate<Path> chosen, String rehearsal, Path cache) {
        List<String> jars = new ArrayList<>();
        List<String> others = new ArrayList<>();
        int overtaken = 0;
        for (String entry : classPath.split(File.pathSeparator, -1)) {
            if (new File(entry).isFile() && chosen.test(Path.of(entry))) {
                jars.add(new File(entry).getAbsolutePath());
                overtaken = others.size();
            } else {
                others.add(entry);
            }
        }
        Path file = cache.toAbsolutePath().resolve("classes").resolve(keyOf(jars, rehearsal) + ".jsa");
        CacheFolder.requireSafe(cache.toAbsolutePath(), file);
        // The archive builds on the JDK's own, and the JVM would split its path at a colon.
        boolean fits = System.getProperty("java.vm.info", "").contains("sharing")
                && !file.toString().contains(File.pathSeparator)
                && !jars.isEmpty()
                && ClassPathOrder.canOvertake(jars, others.subList(0, overtaken));
        String reordered = String.join(
                File.pathSeparator,
                Stream.concat(jars.stream(), others.stream()).toList());
        return fits ? Optional.of(new ClassArchive(file, jars, reordered, rehearsal)) : Optional.empty();
    }

    /** The same folder as {@code openmpi/provide} takes. */
    public static Path userCache() {
        return CacheFolder.root();
    }

    /** Waits until the archive is there, or cannot be made now. */
    public void make() throws InterruptedException {
        try (ArchiveMaker maker = startMaking()) {
            maker.await();
        }
    }

    public ArchiveMaker startMaking() {
        return new ArchiveMaker(file, String.join(File.pathSeparator, jars), rehearsal);
    }

    /** The same whether the archive exists yet or not, so that all launches of a run agree. */
    public String classPath() {
        return classPath;
    }

    /** For a host, which passes them on to its ranks. None while there is no archive. */
    public List<String> jvmFlags(List<String> userFlags, Map<String, String> environment) {
        boolean conflicts = Stream.concat(
                        userFlags.stream(), FLAG_VARIABLES.stream().map(name -> environment.getOrDefault(name, "")))
                .anyMatch(CONFLICT.asPredicate());
        if (conflicts || file.toFile().length() == 0) {
            return List.of();
        }
        // Those that were used last are kept.
        file.toFile().setLastModified(System.currentTimeMillis());
        return JvmFlags.forArchive(file);
    }

    /** Covers what the JVM itself checks before it takes an archive. */
    private static UUID keyOf(List<String> jars, String rehearsal) {
        StringBuilder identity = new StringBuilder(rehearsal + System.getProperty("java.vm.version") + JvmFlags.all());
        Stream.concat(Stream.of(System.getProperty("java.home") + "/lib/modules"), jars.stream())
                .map(File::new)
                .forEach(jar -> identity.append("\n" + jar + " " + jar.length() + " " + jar.lastModified()));
        return UUID.nameUUIDFromBytes(identity.toString().getBytes(UTF_8));
    }
}
