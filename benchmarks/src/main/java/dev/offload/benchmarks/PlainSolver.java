package dev.offload.benchmarks;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;

/** The gang's solver under plain mpiexec. Its processes are kept, as a gang's are, so that both are as warm. */
final class PlainSolver implements AutoCloseable {
    private static final String HUGE_PAGES = "UseTransparentHugePages";

    private final Process mpiexec;
    private final BufferedReader answers;

    /** With the flags that decide how a rank's JVM compiles and keeps its heap, and without this run's own MPI job. */
    PlainSolver() throws IOException {
        String libraries = System.getProperty("java.library.path");
        ProcessBuilder plain = new ProcessBuilder(
                Path.of(libraries.split(File.pathSeparator, -1)[0])
                        .resolveSibling("bin/mpiexec")
                        .toString(),
                "--allow-run-as-root",
                "--timeout",
                "600",
                "--mca",
                "btl",
                "self,sm",
                "-n",
                "2",
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:ActiveProcessorCount=1",
                "-XX:+UseCountedLoopSafepoints",
                "-XX:LoopStripMiningIter=1000",
                "-XX:" + (hasHugePages() ? "+" : "-") + HUGE_PAGES,
                "-Djava.library.path=" + libraries,
                "-cp",
                System.getProperty("java.class.path"),
                GangLoads.class.getName());
        plain.environment().keySet().removeIf(name -> name.matches("(OMPI|PMIX|PRTE)_.*"));
        mpiexec = plain.redirectError(ProcessBuilder.Redirect.INHERIT).start();
        answers = mpiexec.inputReader();
    }

    double seconds() {
        try {
            mpiexec.getOutputStream().write('\n');
            mpiexec.getOutputStream().flush();
            return Double.parseDouble(answers.readLine());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() throws IOException {
        mpiexec.getOutputStream().close();
        mpiexec.onExit().join();
    }

    private static boolean hasHugePages() {
        return Boolean.parseBoolean(ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
                .getVMOption(HUGE_PAGES)
                .getValue());
    }
}
