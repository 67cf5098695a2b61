package dev.offload.internal.testkit;

import java.io.File;
import java.io.UncheckedIOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Loads a program's classes anew, so that a restart in this JVM has fresh statics, as a new process would. Those are
 * the classes in the class path's folders, and in the main class's own jar. Libraries and Offload are shared.
 */
final class FreshLoader extends URLClassLoader {
    private static final Pattern OFFLOADS_OWN =
            Pattern.compile("dev\\.offload\\.((internal|device|spi|testkit)\\.|[A-Z]).*");

    static {
        registerAsParallelCapable();
    }

    FreshLoader(Class<?> mainClass) {
        super(sourcesOf(mainClass), mainClass.getClassLoader());
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (OFFLOADS_OWN.matcher(name).matches() || findResource(name.replace('.', '/') + ".class") == null) {
            return super.loadClass(name, resolve);
        }
        synchronized (getClassLoadingLock(name)) {
            Class<?> loaded = findLoadedClass(name);
            return loaded != null ? loaded : findClass(name);
        }
    }

    private static URL[] sourcesOf(Class<?> mainClass) {
        List<URL> sources = new ArrayList<>(
                List.of(mainClass.getProtectionDomain().getCodeSource().getLocation()));
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, 0)) {
            try {
                if (Files.isDirectory(Path.of(entry))) {
                    sources.add(Path.of(entry).toUri().toURL());
                }
            } catch (MalformedURLException e) {
                throw new UncheckedIOException(e);
            }
        }
        return sources.toArray(URL[]::new);
    }
}
