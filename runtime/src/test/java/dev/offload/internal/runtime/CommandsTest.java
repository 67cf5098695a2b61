package dev.offload.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.contentOf;
import static org.awaitility.Awaitility.await;

import dev.offload.Command;
import dev.offload.CommandResult;
import dev.offload.InputFile;
import dev.offload.Offload;
import dev.offload.Task;
import dev.offload.TaskContext;
import dev.offload.TaskOptions;
import dev.offload.internal.common.nodes.ThisNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CommandsTest extends WithRunFolder {
    @Offload
    static String fromTask(TaskContext context, String word) {
        return context.exec(Command.of("echo", word)).join().stdout();
    }

    @Offload
    static InputFile write(TaskContext context, Path target, String text) throws IOException {
        Files.writeString(context.outputFile(target), text);
        return InputFile.of(target);
    }

    @Offload
    static String read(CommandResult result) throws IOException {
        return Files.readString(result.outputs().get(0).path());
    }

    private static Command sh(String script, Object... arguments) {
        return Command.of("sh", "-c", script, "sh", List.of(arguments));
    }

    @Test
    void wordsReachTheProgramAsTheyAre() throws Exception {
        List<String> words = List.of("a b", "", "$(reboot); *", "é\n\u4e16", ":", "'\"");
        run((runtime, tasks) -> {
            assertThat(runtime.exec(Command.of("printf", "[%s]", words, 7, 0.5))
                            .join()
                            .stdout())
                    .isEqualTo("[" + String.join("][", words) + "][7][0.5]");
            assertThat(CommandsTestTasks.on(runtime).fromTask("nested").join()).isEqualTo("nested\n");
        });
    }

    @Test
    void itHasVariablesInputAndAFolderOfItsOwn() throws Exception {
        run((runtime, tasks) -> {
            Command command = sh("ls; echo $A $OMP_NUM_THREADS; cat; echo warned >&2")
                    .env("A", "x y")
                    .stdin("typed");
            CommandResult result =
                    runtime.exec(command, TaskOptions.none().withCores(2)).join();
            assertThat(result.stdout()).isEqualTo("x y 2\ntyped");
            assertThat(result.stderr()).isEqualTo("warned\n");
            assertThat(runtime.exec(Command.of("pwd").directory(classes)).join().stdout())
                    .isEqualTo(classes.toRealPath() + "\n");
            assertThat(Path.of(runtime.exec(Command.of("pwd")).join().stdout().strip()))
                    .doesNotExist();
        });
    }

    @Test
    void aFailureHasTheCallTheStatusAndTheEndOfStandardError() throws Exception {
        Path script = Files.writeString(temp.resolve("script"), "#!/bin/sh\r\n");
        run((runtime, tasks) -> {
            Command failing = sh("seq 1000 >&2; exit 3");
            assertThatThrownBy(runtime.exec(failing)::join)
                    .hasMessageStartingWith("task exec(sh -c 'seq 1000 >&2; exit 3' sh) exited with status 3:\n981\n")
                    .hasMessageContaining("\n1000\n");
            assertThat(runtime.exec(failing.allowStatus(3)).join().status()).isEqualTo(3);
            assertThatThrownBy(runtime.exec(sh("kill -9 $$"))::join).hasMessageContaining("stands for signal 9");
            assertThatThrownBy(runtime.exec(Command.of("no-such-solver"))::join)
                    .hasMessageContaining("cannot find the program no-such-solver on the PATH");
            assertThatThrownBy(runtime.exec(Command.of(script))::join).hasMessageContaining("not an executable file");
            assertThat(script.toFile().setExecutable(true)).isTrue();
            assertThatThrownBy(runtime.exec(Command.of(script))::join).hasMessageContaining("carriage return");
            assertThatThrownBy(runtime.exec(Command.of("true").output(temp.resolve("never")))::join)
                    .hasMessageContaining("did not write its output");
        });
    }

    @Test
    void anOutputIsFoundHoweverTheProgramWritesItAndOnlyIfItSucceeds() throws Exception {
        Path out = temp.resolve("out");
        Files.writeString(Files.createDirectory(out).resolve("old"), "from before");
        run((runtime, tasks) -> {
            runtime.exec(sh("echo 1 >$1; echo i >$1.index", out.resolve("word")).output(out.resolve("word")))
                    .join();
            runtime.exec(sh("echo 2 >${1#*=}", "--to=" + out.resolve("flag")).output(out.resolve("flag")))
                    .join();
            runtime.exec(sh("echo 3 >fixed").output("fixed", out.resolve("named")))
                    .join();
            runtime.exec(sh("echo 4 >" + out.resolve("direct")).output(out.resolve("direct")))
                    .join();
            runtime.exec(sh("echo 5 >$1/part", out.resolve("folder")).outputFolder(out.resolve("folder")))
                    .join();
            runtime.exec(sh("echo 6").stdout(out.resolve("printed")).stderr(out.resolve("printed")))
                    .join();
            assertThatThrownBy(runtime.exec(sh("echo half; exit 1").stdout(out.resolve("failed")))::join)
                    .hasMessageContaining("status 1: half");
            assertThatThrownBy(runtime.exec(Command.of("true").output(out.resolve("old")))::join)
                    .hasMessageContaining("did not write");
        });
        assertThat(Stream.of("word", "word.index", "flag", "named", "direct", "folder/part", "printed")
                        .map(name -> contentOf(out.resolve(name).toFile())))
                .containsExactly("1\n", "i\n", "2\n", "3\n", "4\n", "5\n", "6\n");
        assertThat(out.resolve("failed")).doesNotExist();
    }

    @Test
    void anOutputInsideAnOutputFolderIsPartOfItAndAWordInAnotherFolderIsWatched() throws Exception {
        Path deck =
                Files.writeString(Files.createDirectory(temp.resolve("case")).resolve("deck"), "one");
        Path out = temp.resolve("out/7");
        Command solve = sh("cp ${1#*=} $2; echo $$", "--deck=deck", "../out/7/result")
                .directory(deck.getParent())
                .stdout(out.resolve("log"))
                .outputFolder(out);
        Callable<String> runAndReadLog = () -> {
            assertThat(run((runtime, tasks) -> runtime.exec(solve).join()).warnings())
                    .noneMatch(line -> line.contains(".old"));
            return Files.readString(out.resolve("log"));
        };
        String first = runAndReadLog.call();
        assertThat(runAndReadLog.call()).isEqualTo(first);
        Files.writeString(deck, "two");
        String second = runAndReadLog.call();
        assertThat(second).isNotEqualTo(first).isEqualTo(runAndReadLog.call());
        assertThat(out.resolve("result")).hasContent("two");
    }

    @Test
    void filesPassBetweenTasksAndCommands() throws Exception {
        run((runtime, tasks) -> {
            CommandsTestTasks own = CommandsTestTasks.on(runtime);
            Task<InputFile> deck = own.write(temp.resolve("deck"), "b\na\n");
            Task<CommandResult> sorted = runtime.exec(Command.of("sort", deck).stdout(temp.resolve("sorted")));
            Task<CommandResult> both = runtime.exec(Command.of("cat", "sorted", "in/put", "-")
                    .input(sorted)
                    .input("in/put", deck)
                    .stdin(sorted)
                    .stdout(temp.resolve("both")));
            assertThat(own.read(both).join()).isEqualTo("a\nb\nb\na\na\nb\n");
        });
    }

    @Test
    void aResumeRunsItAgainOnlyForAChangedProgramInputOrOutput() throws Exception {
        Path runs = temp.resolve("runs");
        Path program = Files.writeString(temp.resolve("solver"), "#!/bin/sh\necho >>$RUNS; cat deck\n");
        Path deck = Files.writeString(temp.resolve("deck"), "one");
        Path result = temp.resolve("result");
        assertThat(program.toFile().setExecutable(true)).isTrue();
        Command solve = Command.of("solver")
                .env("PATH", temp + ":/usr/bin:/bin")
                .env("RUNS", "/" + runs)
                .input(deck)
                .stdout(result);
        Callable<Long> runAndCount = () -> {
            run((runtime, tasks) -> runtime.exec(solve).join());
            return Files.size(runs);
        };
        assertThat(List.of(runAndCount.call(), runAndCount.call())).containsExactly(1L, 1L);
        Files.writeString(program, "echo ' again'\n", StandardOpenOption.APPEND);
        assertThat(runAndCount.call()).isEqualTo(2);
        Files.writeString(deck, "two");
        assertThat(runAndCount.call()).isEqualTo(3);
        Files.delete(result);
        assertThat(List.of(runAndCount.call(), runAndCount.call())).containsExactly(4L, 4L);
        assertThat(result).hasContent("two again");
    }

    @Test
    void aCancelledCommandIsKilledWithItsChildren() throws Exception {
        Path note = temp.resolve("pid");
        run(settings().ranks(1), (runtime, tasks) -> {
            Task<CommandResult> sleeping = runtime.exec(sh("sleep 600 & echo $! >$1.new; mv $1.new $1; wait", note));
            await().until(() -> Files.exists(note));
            sleeping.cancel(false);
            runtime.exec(Command.of("true")).join();
            long child = Long.parseLong(Files.readString(note).strip());
            await().until(() -> ProcessHandle.of(child)
                    .flatMap(process -> process.info().command())
                    .isEmpty());
        });
    }

    @Test
    void anotherLauncherIsToldTheCountAndTheNodes() throws Exception {
        Path srun = Files.writeString(
                temp.resolve("srun"), "#!/bin/sh\necho $1 $3 $4; cat ${2#*=}; shift 5; SLURM_PROCID=1 \"$@\"\n");
        assertThat(srun.toFile().setExecutable(true)).isTrue();
        run((runtime, tasks) -> {
            Command job = Command.of("echo", "a :").mpi(2);
            assertThat(runtime.exec(job.launcher(srun.toString()))
                            .join()
                            .stdout()
                            .lines())
                    .containsExactly(
                            "--ntasks=2 --distribution=arbitrary --cpus-per-task=1",
                            ThisNode.name(),
                            ThisNode.name(),
                            "a :");
            assertThat(runtime.exec(job.launcher("echo", "run")).join().stdout())
                    .startsWith("run -n 2 -host localhost:2 /bin/sh ");
            assertThat(runtime.exec(job.launcher("echo", "-np={n}")).join().stdout())
                    .startsWith("-np=2 /bin/sh ");
        });
    }

    @Test
    void aFloodIsCappedInTheLogAndRefusedByTheResult() throws Exception {
        run(settings().ranks(1).logLimit(1000), (runtime, tasks) -> {
            CommandResult flood = runtime.exec(sh("echo first; head -c 17000000 /dev/zero; echo last"))
                    .join();
            assertThatThrownBy(flood::stdout).hasMessageContaining("more than 16 MiB");
        });
        assertThat(Files.readString(dir.resolve("logs/rank-0.1.log")))
                .startsWith("first\n")
                .endsWith("last\n")
                .contains("16999011 bytes are left out")
                .hasSizeLessThan(1100);
    }
}
