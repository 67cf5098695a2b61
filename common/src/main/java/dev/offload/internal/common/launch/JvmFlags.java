package dev.offload.internal.common.launch;

import dev.offload.OffloadException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The JVM flags that Offload's processes need. */
public final class JvmFlags {
    /** Access to a package of {@code java.base}. */
    public record Access(boolean open, String packageName) {
        public String flag() {
            return (open ? "--add-opens" : "--add-exports") + "=java.base/" + packageName + "=ALL-UNNAMED";
        }

        boolean isGranted() {
            Module base = Object.class.getModule();
            Module ours = JvmFlags.class.getModule();
            return open ? base.isOpen(packageName, ours) : base.isExported(packageName, ours);
        }
    }

    /** For Chronicle Queue. */
    public static final List<Access> JOURNAL = List.of(
            new Access(true, "java.lang.reflect"),
            new Access(false, "sun.nio.ch"),
            new Access(false, "jdk.internal.ref"));

    /** For those, and for a buffer over the memory of an MPI window. */
    public static final List<Access> UNDER_MPI = Stream.concat(
                    JOURNAL.stream(), Stream.of(new Access(true, "java.nio")))
            .toList();

    private JvmFlags() {}

    /** All that a host or a rank needs on this JDK, to run without warnings and leave no file if it is killed. */
    public static List<String> all() {
        List<String> flags =
                new ArrayList<>(UNDER_MPI.stream().map(Access::flag).toList());
        flags.add("-XX:+PerfDisableSharedMem");
        if (hugePagesComeOnRequest()) {
            flags.add("-XX:+UseTransparentHugePages");
        }
        if (Runtime.version().feature() >= 23) {
            flags.add("--enable-native-access=ALL-UNNAMED");
            flags.add("--sun-misc-unsafe-memory-access=allow");
        }
        return flags;
    }

    /** A JVM that the archive does not fit goes on without it, and says nothing. */
    public static List<String> forArchive(Path archive) {
        List<String> flags = new ArrayList<>(List.of("-XX:SharedArchiveFile=" + archive, "-Xlog:cds*=off"));
        if (Runtime.version().feature() >= 25) {
            flags.add("-Xlog:aot*=off");
        }
        return flags;
    }

    public static void require(List<Access> needed, String purpose) {
        String missing = needed.stream()
                .filter(access -> !access.isGranted())
                .map(Access::flag)
                .collect(Collectors.joining(" "));
        if (!missing.isEmpty()) {
            throw new OffloadException(purpose + " needs JVM flags that are missing: " + missing
                    + ". Add them, or set the shell up with: eval \"$(offload env)\"");
        }
    }

    /** Large values land in fresh memory, where small pages cost more than the copy. Elsewhere the JVM would warn. */
    private static boolean hugePagesComeOnRequest() {
        try {
            return Files.readString(Path.of("/sys/kernel/mm/transparent_hugepage/enabled"))
                    .contains("[madvise]");
        } catch (IOException noHugePages) {
            return false;
        }
    }

    /** In the syntax of the java command's @-files, which keeps the words off a command line that all users can read. */
    public static String argumentFile(List<String> words) {
        return words.stream()
                .map(word -> word.replace("\\", "\\\\")
                        .replace("\"", "\\\"")
                        .replace("\n", "\\n")
                        .replace("\r", "\\r"))
                .map(word -> '"' + word + "\"\n")
                .collect(Collectors.joining());
    }

    /** The value that the last of these flags to set the property gives it. */
    public static Optional<String> propertyIn(List<String> flags, String name) {
        return flags.stream()
                .filter(flag -> (flag + "=").startsWith("-D" + name + "="))
                .map(flag -> flag.substring(Math.min(flag.length(), name.length() + 3)))
                .reduce((earlier, later) -> later);
    }

    /** Goes after the user's flags, of which one may set a path that lacks Open MPI's bindings. */
    public static String libraryPath(Path bindings, List<String> userFlags) {
        String theirs = propertyIn(userFlags, "java.library.path").orElse(System.getProperty("java.library.path"));
        return Stream.concat(Stream.of(bindings.toString()), Stream.of(theirs.split(File.pathSeparator)))
                .distinct()
                .collect(Collectors.joining(File.pathSeparator, "-Djava.library.path=", ""));
    }

    public static String javaCommand() {
        return Path.of(System.getProperty("java.home"), "bin", "java").toString();
    }
}
