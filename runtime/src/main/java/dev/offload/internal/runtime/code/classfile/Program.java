package dev.offload.internal.runtime.code.classfile;

import java.io.File;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;

/**
 * Tells a program's own classes from its libraries. Its own are those in folders, those whose packages begin like that of
 * a class that is known to be its own, and those in that class's jar, unless the jar is so large that it bundles others.
 */
public final class Program {
    private static final long LARGEST_OWN_JAR_BYTES = 1 << 20;

    public final ClassCode known;
    private final String prefix;
    private final boolean ownsJar;

    public Program(ClassCode known) {
        this.known = known;
        prefix = prefixOf(known.type);
        String path = URLDecoder.decode(known.place.replace("+", "%2B"), StandardCharsets.UTF_8);
        ownsJar = new File(path).length() <= LARGEST_OWN_JAR_BYTES;
    }

    public boolean owns(ClassCode code) {
        return !code.isPlatform
                && (code.place.endsWith("/")
                        || (ownsJar && code.place.equals(known.place))
                        || prefixOf(code.type).equals(prefix));
    }

    /** The first two names of the package, as in {@code org.example}. */
    private static String prefixOf(Class<?> type) {
        String name = type.getPackageName();
        int end = name.indexOf('.', name.indexOf('.') + 1);
        return end < 0 ? name : name.substring(0, end);
    }
}
