package dev.offload.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.OffloadRuntime;
import dev.offload.internal.store.objects.ValueFolder;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** A base for tests that start one runtime after another on the same folder. */
@ExtendWith(Probe.class)
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
abstract class WithRunFolder {
    /** Enough for a value to get a file of its own. */
    static final int BLOB_BYTES = 100_000;

    private static final String CLASS_PATH = "java.class.path";

    interface Main {
        void run(OffloadRuntime runtime, WorkTasks tasks) throws Exception;
    }

    /** What one start of the host did. */
    record Start(List<String> ran, List<String> notices) {
        List<String> warnings() {
            return notices.stream().filter(line -> line.contains("warning:")).toList();
        }
    }

    static final class Crash extends RuntimeException {}

    @TempDir
    Path temp;

    Path dir;
    /** Stands for the program's classes. */
    Path classes;

    private String realClassPath;

    @BeforeEach
    void chooseFolders() throws IOException {
        dir = temp.resolve("run");
        classes = Files.createDirectory(temp.resolve("classes"));
        realClassPath = System.getProperty(CLASS_PATH);
        setClassPath(classes.toString());
    }

    @AfterEach
    void restoreClassPath() {
        setClassPath(realClassPath);
    }

    static void setClassPath(String entries) {
        System.setProperty(CLASS_PATH, entries);
    }

    OffloadRuntime.Builder settings() {
        return OffloadRuntime.builder().ranks(2).dir(dir);
    }

    Start run(Main main) throws Exception {
        return run(settings(), main);
    }

    Start run(OffloadRuntime.Builder settings, Main main) throws Exception {
        Probe.forgetEventsAndNotices();
        try (OffloadRuntime runtime = settings.start()) {
            main.run(runtime, WorkTasks.on(runtime));
        } catch (Crash planned) {
            Probe.awaitRanksGone();
        }
        return new Start(Probe.events(), Probe.notices());
    }

    /** Leaves the run unfinished, as an exception from {@code main} does. */
    Start runAndCrash(Main main) throws Exception {
        return run((runtime, tasks) -> {
            main.run(runtime, tasks);
            throw new Crash();
        });
    }

    Path journal() {
        return dir.resolve("journal");
    }

    List<Path> journalFiles(String suffix) {
        return FileUtils.listFiles(journal().toFile(), null, true).stream()
                .map(File::toPath)
                .filter(file -> file.toString().endsWith(suffix))
                .sorted()
                .toList();
    }

    /** Those that stores have written behind. */
    List<Path> valueFiles() {
        ValueFolder folder = ValueFolder.ofJournal(journal());
        return folder.list().stream().map(folder::fileOf).toList();
    }

    /** Calls {@code square} for 0 up to the count, one at a time, and checks each result. */
    static Main squares(int count) {
        return (runtime, tasks) -> {
            for (int number = 0; number < count; number++) {
                assertThat(tasks.square(number).join()).isEqualTo(number * number);
            }
        };
    }
}
