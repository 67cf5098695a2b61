package dev.offload.internal.devices.backend;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Initializes a class of JCuda or JOCL. Left alone, each writes its native library to {@code java.io.tmpdir} under a
 * fixed name, loads whatever it finds there, be it half-written or another user's, and never deletes it. They have no
 * setting for the place, so that property names the user's cache, with the file ready, while the class initializes.
 */
public final class NativeLibrary {
    private static final String TEMPORARY_FOLDER = "java.io.tmpdir";
    private static final Pattern MISSING = Pattern.compile("([\\w.+-]+): cannot open shared object file");

    /** Remembered, because a class that failed to initialize tells why only the first time. */
    private static final Map<Class<?>, Optional<String>> FAILURES = new HashMap<>();

    private NativeLibrary() {}

    /**
     * Returns why the binding cannot be used, if it cannot.
     *
     * @param fileName the name of the binding's own library, in the {@code lib} folder of its jar
     * @param system the name of the system's library that it calls
     */
    public static synchronized Optional<String> load(Class<?> binding, String fileName, String system) {
        return FAILURES.computeIfAbsent(binding, unused -> {
            try {
                unpackAndInitialize(binding, fileName);
                return Optional.empty();
            } catch (IOException | ClassNotFoundException e) {
                return Optional.of("cannot unpack " + fileName + " (" + e + ")");
            } catch (LinkageError e) {
                return Optional.of(explain(String.valueOf(e.getMessage()), fileName, system));
            }
        });
    }

    private static void unpackAndInitialize(Class<?> binding, String fileName)
            throws IOException, ClassNotFoundException {
        UserCache cache = UserCache.named("natives");
        try (InputStream in = binding.getResourceAsStream("/lib/" + fileName)) {
            byte[] library = in == null ? null : in.readAllBytes();
            if (library != null && (Arrays.equals(library, cache.read(fileName)) || cache.write(fileName, library))) {
                initialize(binding, cache.folder());
                return;
            }
        }
        Path scratch = cache.newScratchFolder();
        try {
            initialize(binding, scratch);
        } finally {
            UserCache.deleteScratchFolder(scratch);
        }
    }

    private static void initialize(Class<?> binding, Path folder) throws ClassNotFoundException {
        String usual = System.setProperty(TEMPORARY_FOLDER, folder.toString());
        try {
            Class.forName(binding.getName(), true, binding.getClassLoader());
        } finally {
            System.setProperty(TEMPORARY_FOLDER, usual);
        }
    }

    private static String explain(String error, String fileName, String system) {
        Matcher missing = MISSING.matcher(error);
        if (missing.find()) {
            return missing.group(1) + " is not installed";
        }
        if (error.contains("Implementation library could not be loaded")) {
            return system + " is not installed";
        }
        if (error.contains("No resource found")) {
            return fileName + " is not on the class path, or does not exist for this platform";
        }
        // The bindings put whole stack traces in the message, and the last error there is the one that counts.
        String cause = error.lines()
                .filter(line -> line.contains("Error: "))
                .reduce((earlier, later) -> later)
                .orElse(error.lines().findFirst().orElse(""));
        return system + " could not be loaded (" + cause.strip() + ")";
    }
}
