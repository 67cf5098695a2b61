package dev.offload.internal.processor;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.annotation.processing.Processor;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/** One run of javac with every warning on. */
record Compilation(Path output, List<Diagnostic<? extends JavaFileObject>> diagnostics) {
    /** Leaves it to javac to find the processor, as a user does. */
    static Compilation of(Path output, String... sources) throws IOException {
        return of(output, List.of(), sources);
    }

    static Compilation of(Path output, List<Processor> processors, String... sources) throws IOException {
        JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
        DiagnosticCollector<JavaFileObject> diagnostics = new DiagnosticCollector<>();
        String classPath = System.getProperty("java.class.path") + File.pathSeparator + output;
        List<String> options = List.of("-proc:full", "-Xlint:all,-path", "-cp", classPath, "-d", output.toString());
        try (StandardJavaFileManager files = javac.getStandardFileManager(diagnostics, null, UTF_8)) {
            List<Source> units = Stream.of(sources).map(Source::new).toList();
            JavaCompiler.CompilationTask task = javac.getTask(null, files, diagnostics, options, null, units);
            if (!processors.isEmpty()) {
                task.setProcessors(processors);
            }
            task.call();
        }
        return new Compilation(output, diagnostics.getDiagnostics());
    }

    URLClassLoader classLoader() throws IOException {
        return new URLClassLoader(new URL[] {output.toUri().toURL()}, Compilation.class.getClassLoader());
    }

    /** A file that is named after its first type. The API is imported on the line of its package, if it has one. */
    private static final class Source extends SimpleJavaFileObject {
        private static final Pattern TYPE = Pattern.compile("(?:class|interface|enum|record) (\\w+)");

        private final String text;

        Source(String text) {
            super(URI.create("string:///" + firstType(text) + ".java"), Kind.SOURCE);
            this.text = text.replaceFirst("^(package [\\w.]+;)?", "$0 import dev.offload.*; import java.util.*; ");
        }

        @Override
        public CharSequence getCharContent(boolean ignoreEncodingErrors) {
            return text;
        }

        private static String firstType(String text) {
            Matcher type = TYPE.matcher(text);
            return type.results().findFirst().orElseThrow().group(1);
        }
    }
}
