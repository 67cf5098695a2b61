package dev.offload.internal.runtime.code;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.spi.TaskMethod;
import java.io.IOException;
import java.lang.reflect.Field;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.tools.ToolProvider;

/** A program of one class, {@code P}, compiled with its stub. */
record Build(URLClassLoader loader) {
    static Build of(Path parent, String members) throws IOException {
        Path folder = Files.createTempDirectory(parent, "build");
        Path file = Files.writeString(
                folder.resolve("P.java"),
                "package p; import dev.offload.*; import java.util.*; import java.util.function.*; public class P { "
                        + members + " }");
        String[] arguments = {
            "-proc:full", "-cp", System.getProperty("java.class.path"), "-d", folder.toString(), file.toString()
        };
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, System.out, System.out, arguments))
                .isZero();
        return new Build(new URLClassLoader(new URL[] {folder.toUri().toURL()}, Build.class.getClassLoader()));
    }

    TaskCode task(String name) throws ReflectiveOperationException {
        return TaskCode.of(method(name));
    }

    TaskMethod method(String name) throws ReflectiveOperationException {
        for (Field field : loader.loadClass("p.PTasks").getDeclaredFields()) {
            field.setAccessible(true);
            if (field.getType() == TaskMethod.class
                    && field.get(null) instanceof TaskMethod method
                    && method.name().equals("P." + name)) {
                return method;
            }
        }
        throw new NoSuchMethodException(name);
    }
}
