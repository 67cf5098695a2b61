package dev.offload.internal.devices.cuda;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.offload.device.DeviceException;
import dev.offload.internal.devices.backend.BackendException;
import dev.offload.internal.devices.backend.UserCache;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/** The compiler as a program. It needs a host compiler such as g++. */
record Nvcc(Path program, String identity, List<Integer> architectures) implements CudaCompiler {
    private static final int DEADLINE_MINUTES = 10;
    private static final Pattern ARCHITECTURE = Pattern.compile("compute_(\\d+)\\b");

    static Optional<CudaCompiler> find() {
        return findOn(System.getenv().getOrDefault("PATH", ""));
    }

    static Optional<CudaCompiler> findOn(String searchPath) {
        return Arrays.stream(searchPath.split(":", -1))
                .filter(folder -> !folder.isEmpty())
                .map(folder -> Path.of(folder, "nvcc").toAbsolutePath())
                .filter(Files::isExecutable)
                .findFirst()
                .map(Nvcc::at);
    }

    private static Nvcc at(Path program) {
        List<Integer> architectures = ARCHITECTURE
                .matcher(ask(program, "--list-gpu-arch"))
                .results()
                .map(match -> Integer.valueOf(match.group(1)))
                .toList();
        String version = ask(program, "--version");
        String release = version.lines()
                .filter(line -> line.contains("release"))
                .findFirst()
                .orElse(version);
        return new Nvcc(program, "nvcc (" + release + ")", architectures);
    }

    /** A failure here is not the kernel's, so the source's other variants get their turn. */
    private static String ask(Path program, String flag) {
        try {
            return inScratchFolder(folder -> run(program, folder, flag));
        } catch (BackendException e) {
            throw new BackendException(
                    BackendException.Reason.UNSUITED,
                    "needs a compiler, and " + program + " is too old or broken: "
                            + e.getMessage().replace('\n', ' '));
        }
    }

    @Override
    public String compile(String source, int architecture) {
        return inScratchFolder(folder -> {
            Files.write(folder.resolve("kernel.cu"), source.getBytes(UTF_8));
            run(program, folder, "-ptx", "-arch=compute_" + architecture, "-o", "kernel.ptx", "kernel.cu");
            return new String(Files.readAllBytes(folder.resolve("kernel.ptx")), UTF_8);
        });
    }

    private interface Job {
        String run(Path folder) throws IOException, InterruptedException;
    }

    private static String inScratchFolder(Job job) {
        try {
            Path folder = UserCache.named("kernels").newScratchFolder();
            try {
                return job.run(folder);
            } finally {
                UserCache.deleteScratchFolder(folder);
            }
        } catch (IOException e) {
            throw new DeviceException("cannot run nvcc: " + e, e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new DeviceException("interrupted while nvcc ran", e);
        }
    }

    private static String run(Path program, Path folder, String... arguments) throws IOException, InterruptedException {
        Path log = folder.resolve("log");
        ProcessBuilder builder = new ProcessBuilder(program.toString())
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        builder.command().addAll(List.of(arguments));
        // Relative, because nvcc hands the paths of its intermediate files to a shell.
        builder.environment().put("TMPDIR", ".");
        Process nvcc = builder.start();
        try {
            nvcc.getOutputStream().close();
            if (!nvcc.waitFor(DEADLINE_MINUTES, TimeUnit.MINUTES)) {
                throw new DeviceException("nvcc did not finish in " + DEADLINE_MINUTES
                        + " minutes. Compile the kernel beforehand, and give it as PTX.");
            }
        } finally {
            if (nvcc.isAlive()) {
                List<ProcessHandle> children = nvcc.descendants().toList();
                nvcc.destroyForcibly();
                children.forEach(ProcessHandle::destroyForcibly);
            }
        }
        String output = new String(Files.readAllBytes(log), UTF_8);
        if (nvcc.exitValue() != 0) {
            throw new BackendException(
                    BackendException.Reason.BAD_CODE,
                    output.strip() + "\n(nvcc: exit status " + nvcc.exitValue() + ")");
        }
        return output;
    }
}
