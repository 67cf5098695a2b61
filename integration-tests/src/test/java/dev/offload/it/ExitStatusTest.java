package dev.offload.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.OffloadExecutor;
import dev.offload.OffloadRuntime;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Status 0 means that all was done, and only then is anything deleted. */
class ExitStatusTest {
    private static final String ENDS = " -cp \"$TESTS\" '" + Ends.class.getName() + "' ";
    private static final String JAVA = "java -XX:TieredStopAtLevel=1" + ENDS;
    private static final String MPIEXEC = "eval \"$(offload env)\"; OFFLOAD_RANKS=1 timeout 120 mpiexec -n 1 " + JAVA;
    private static final String RUN = "offload run -n 1 --jvm-flag -XX:TieredStopAtLevel=1";

    @RegisterExtension
    final Shell shell = new Shell();

    @Test
    void aJvmFinishesWhatWasLeftOpenAndFailsForWhatNobodySaw() throws Exception {
        shell.run(0, JAVA + "leave-open");
        assertThat(shell.folder().resolve("late")).hasContent("written");
        assertThat(shell.run(1, JAVA + "submit").errors()).contains("never asked for", "licence server");
        assertThat(shell.run(1, JAVA + "execute").errors()).contains("licence server");
        assertThat(shell.run(0, JAVA + "ask-late").errors()).isEmpty();
        assertThat(shell.run(1, JAVA + "throw-while-busy").errors()).contains("1 of its tasks unfinished");
    }

    @Test
    void theSupervisorTakesNoExitWithWorkLeftForASuccess() throws Exception {
        assertThat(shell.run(1, RUN + ENDS + "exit-while-busy").errors())
                .contains("before its tasks were done", "To resume it");
        assertThat(keptFolders()).hasSize(1);
    }

    @Test
    void anExitRightAfterTheLastResultIsASuccess() throws Exception {
        assertThat(shell.run(0, RUN + " --no-progress" + ENDS + "exit-when-done")
                        .errors())
                .isEmpty();
    }

    @Test
    void aRunIsFinishedOnlyOnceItsProgramHasSucceeded() throws Exception {
        String run = RUN + " --dir run" + ENDS + "write-after-close";
        shell.run(1, run);
        assertThat(shell.run(1, "offload clean run").errors()).contains("not known to have succeeded");

        shell.run(0, "mkdir results; " + run + "; offload clean run");
        assertThat(shell.folder().resolve("run")).doesNotExist();
    }

    @Test
    void plainMpiexecDeletesItsTemporaryFolderOnlyAfterASuccess() throws Exception {
        shell.run(0, "mkdir results; " + MPIEXEC + "write-after-close; rm -r results");
        assertThat(keptFolders()).isEmpty();

        assertThat(shell.run(1, MPIEXEC + "write-after-close").errors()).contains("To resume it");
        assertThat(keptFolders()).hasSize(1);

        assertThat(shell.run(1, MPIEXEC + "exit-while-busy").errors()).contains("before its tasks were done");
    }

    private File[] keptFolders() {
        return shell.folder().toFile().listFiles((folder, name) -> name.startsWith("offload-run-"));
    }

    static final class Ends {
        private Ends() {}

        public static void main(String[] args) throws Exception {
            if (args[0].equals("write-after-close")) {
                OffloadRuntime.start().close();
                Files.writeString(Path.of("results/sum"), "0");
                System.exit(0);
            }
            OffloadExecutor pool = OffloadExecutor.start();
            switch (args[0]) {
                case "leave-open" -> leaveOpen(pool);
                case "submit" -> {
                    var unused = pool.submit(Ends::refuse);
                    pool.shutdown();
                }
                case "execute" -> pool.execute(() -> refuse());
                case "exit-when-done" -> {
                    pool.submit(() -> 1).get();
                    pool.shutdown();
                    System.exit(0);
                }
                case "ask-late" -> askLate(pool);
                case "throw-while-busy" -> {
                    var unused = pool.submit(Ends::forEver);
                    throw new IllegalStateException("from main");
                }
                default -> {
                    var unused = pool.submit(Ends::forEver);
                    System.exit(0);
                }
            }
        }

        /** The task is called after main has returned, and ends after the thread that called it. */
        private static void leaveOpen(OffloadExecutor pool) {
            Thread main = Thread.currentThread();
            new Thread(
                            () -> {
                                Waits.until(() -> !main.isAlive());
                                var unused = pool.submit(() -> {
                                    Waits.until(() -> Thread.getAllStackTraces().keySet().stream()
                                            .noneMatch(
                                                    thread -> thread.getName().equals("caller")));
                                    return Files.writeString(Path.of("late"), "written")
                                            .toString();
                                });
                            },
                            "caller")
                    .start();
        }

        private static void askLate(OffloadExecutor pool) throws InterruptedException {
            Future<Integer> failing = pool.submit(Ends::refuse);
            pool.shutdown();
            pool.awaitTermination(1, TimeUnit.MINUTES);
            try {
                failing.get();
            } catch (ExecutionException seen) {
                // A failure that the program has seen is its own affair.
            }
        }

        private static int refuse() {
            throw new IllegalStateException("the licence server is down");
        }

        private static int forEver() throws InterruptedException {
            Thread.sleep(Long.MAX_VALUE);
            return 0;
        }
    }
}
