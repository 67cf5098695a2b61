package dev.offload.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Compiles the Java samples of the README and docs/, each page in a package of its own. A sample with a class is taken as
 * it is. The paragraphs of any other go into the class in the resource {@code manual/PAGE.txt}, which declares what the
 * page takes for granted: as members if they declare one, and else as the body of a method.
 */
class ManualTest {
    private static final Pattern SAMPLE = Pattern.compile("(?ms)^ *```java\\h*\\R(.*?)^ *```");
    private static final Pattern CLASS = Pattern.compile("(?m)^(?:public |final )*class (\\w+)");
    private static final Pattern MEMBER = Pattern.compile("@|(?:private|public|static|record) ");
    private static final String IMPORTS =
            "import dev.offload.*; import dev.offload.device.*; import dev.offload.testkit.*;"
                    + " import java.io.*; import java.nio.file.*; import java.util.*; import java.util.concurrent.*;\n";

    @TempDir
    Path folder;

    @Test
    void everySampleCompiles() throws IOException {
        List<Path> sources = new ArrayList<>();
        try (Stream<Path> docs = Files.list(Shell.CHECKOUT.resolve("docs"))) {
            for (Path page : Stream.concat(Stream.of(Shell.CHECKOUT.resolve("README.md")), docs)
                    .filter(file -> file.toString().endsWith(".md"))
                    .toList()) {
                sources.addAll(writeSamplesOf(page));
            }
        }

        assertThat(sources).contains(folder.resolve("README/Survey.java"), folder.resolve("gangs/Solver.java"));
        assertThat(compile(sources)).isEmpty();
    }

    private List<Path> writeSamplesOf(Path page) throws IOException {
        String name = page.getFileName().toString().replace(".md", "");
        List<Path> sources = new ArrayList<>();
        StringBuilder members = new StringBuilder();
        for (Matcher sample = SAMPLE.matcher(Files.readString(page)); sample.find(); ) {
            if (CLASS.matcher(sample.group(1)).find()) {
                sources.add(write(name, sample.group(1)));
            } else {
                members.append(asMembers(sample.group(1), "sample" + sample.start()));
            }
        }
        if (!members.isEmpty()) {
            String context = contextOf(name);
            sources.add(write(name, IMPORTS + context.substring(0, context.lastIndexOf('}')) + members + "}\n"));
        }
        return sources;
    }

    private static String asMembers(String fragment, String methodName) {
        StringBuilder members = new StringBuilder();
        StringBuilder statements = new StringBuilder();
        for (String paragraph : fragment.replaceAll("(?<=\\s)\\.\\.\\.(?=\\s)", "throw new Error();")
                .split("\\R\\R(?=\\S)", -1)) {
            (MEMBER.matcher(paragraph).lookingAt() ? members : statements)
                    .append(paragraph)
                    .append('\n');
        }
        return members + "void " + methodName + "() throws Exception {\n" + statements + "}\n";
    }

    private static String contextOf(String page) throws IOException {
        try (InputStream text = ManualTest.class.getResourceAsStream("/manual/" + page + ".txt")) {
            return text == null ? "class Sample {}" : new String(text.readAllBytes(), UTF_8);
        }
    }

    private Path write(String page, String source) throws IOException {
        String className =
                CLASS.matcher(source).results().findFirst().orElseThrow().group(1);
        Path file = Files.createDirectories(folder.resolve(page)).resolve(className + ".java");
        assertThat(file).as("two samples of one class").doesNotExist();
        return Files.writeString(
                file, "package manual." + page.toLowerCase(Locale.ROOT).replace('-', '_') + "; " + source);
    }

    private List<String> compile(List<Path> sources) throws IOException {
        JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
        DiagnosticCollector<JavaFileObject> complaints = new DiagnosticCollector<>();
        List<String> flags = List.of(
                "-processor", "dev.offload.internal.processor.OffloadProcessor",
                "-cp", System.getProperty("java.class.path"),
                "-d", folder.toString());
        try (StandardJavaFileManager files = javac.getStandardFileManager(complaints, Locale.ROOT, UTF_8)) {
            javac.getTask(null, files, complaints, flags, null, files.getJavaFileObjectsFromPaths(sources))
                    .call();
        }
        return complaints.getDiagnostics().stream().map(Object::toString).toList();
    }
}
