package dev.offload.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.Input;
import dev.offload.InputFile;
import dev.offload.Offload;
import dev.offload.Task;
import dev.offload.TaskContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FileChainsTest extends WithRunFolder {
    @Offload
    static InputFile copy(TaskContext context, Path source, Path target) throws IOException {
        Probe.note("copy");
        Files.copy(source, context.outputFile(target));
        return InputFile.of(target);
    }

    @Offload
    static List<InputFile> unpack(TaskContext context, InputFile file, Path folder) throws IOException {
        Probe.note("unpack");
        Path staged = Files.createDirectories(context.outputFile(folder).resolve("deep"));
        for (String name : Files.readAllLines(file.path())) {
            Files.createSymbolicLink(
                    staged.resolve(name), Files.writeString(context.scratch().resolve(name), name));
        }
        return List.of(InputFile.of(folder), InputFile.of(folder.resolve("deep")));
    }

    @Offload
    static InputFile name(Path file) {
        return InputFile.of(file);
    }

    @Offload
    static String read(InputFile input) throws IOException {
        Probe.note("read");
        StringBuilder all = new StringBuilder();
        try (Stream<Path> files = Files.walk(input.path())) {
            for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
                all.append(Files.readString(file));
            }
        }
        return all.toString();
    }

    private Main chain(Path source, String expected) {
        return (runtime, work) -> {
            FileChainsTestTasks tasks = FileChainsTestTasks.on(runtime);
            Task<List<InputFile>> unpacked =
                    tasks.unpack(tasks.copy(source, temp.resolve("list")), Input.of(temp.resolve("folder")));
            assertThat(tasks.read(Input.part(unpacked, 1)).join()).isEqualTo(expected);
            assertThat(unpacked.join().get(0).path()).isDirectory();
        };
    }

    @Test
    void readersFollowTheirWritersAndAFolderIsReplacedAsAWhole() throws Exception {
        Path source = Files.writeString(temp.resolve("source"), "a\nb\n");
        Files.writeString(temp.resolve("list"), "from last week");
        assertThat(run(chain(source, "ab")).ran()).containsExactly("copy", "unpack", "read");
        assertThat(run(chain(source, "ab")).ran()).isEmpty();

        Files.writeString(source, "c\n");
        assertThat(run(chain(source, "c")).ran()).containsExactly("copy", "unpack", "read");
        Files.delete(temp.resolve("folder/deep/c"));
        assertThat(run(chain(source, "c")).ran()).containsExactly("unpack", "read");
    }

    @Test
    void aFolderWithTheUsersFilesIsSetAside() throws Exception {
        Files.writeString(Files.createDirectory(temp.resolve("folder")).resolve("thesis"), "years of work");
        Start start = run(chain(Files.writeString(temp.resolve("source"), "a\n"), "a"));
        assertThat(start.warnings()).singleElement().asString().contains("folder.old");
        assertThat(temp.resolve("folder.old/thesis")).hasContent("years of work");
    }

    @Test
    void aChangeInsideAnInputFolderRunsThoseAgainThatNameOrReadIt() throws Exception {
        Path file = Files.createDirectory(temp.resolve("inputs")).resolve("file");
        for (String content : List.of("one", "two")) {
            Files.writeString(file, content);
            run((runtime, work) -> {
                FileChainsTestTasks tasks = FileChainsTestTasks.on(runtime);
                assertThat(tasks.read(InputFile.of(file.getParent())).join()).isEqualTo(content);
                assertThat(tasks.read(tasks.name(file.getParent())).join()).isEqualTo(content);
            });
        }
    }
}
