package dev.offload.benchmarks.compare;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.offload.benchmarks.loops.Orders;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;

/** One launch of a system, in namespaces of its own. This is the other end of {@link Orders}. */
final class Submitter implements AutoCloseable {
    private static final int LIFE_SECONDS = 900;
    private static final int ANSWER_SECONDS = 90;
    private static final int EXIT_SECONDS = 20;
    private static final int LOG_LINES = 30;

    /** The system ended, or did not answer in time. */
    static final class Failure extends RuntimeException {
        Failure(String message) {
            super(message);
        }
    }

    private final long startNanos = System.nanoTime();
    private final Process process;
    private final PrintWriter orders;
    /** An empty one is the end of the output. */
    private final BlockingQueue<Optional<String>> answers = new LinkedBlockingQueue<>();

    private final Deque<String> log = new ConcurrentLinkedDeque<>();
    private final Thread killAtExit = new Thread(this::kill);

    Submitter(Path root, List<String> command) throws IOException {
        List<String> isolated =
                new ArrayList<>(List.of(root.resolve("benchmarks/isolate").toString(), String.valueOf(LIFE_SECONDS)));
        isolated.addAll(command);
        process = new ProcessBuilder(isolated).redirectErrorStream(true).start();
        orders = new PrintWriter(process.getOutputStream(), true, UTF_8);
        Runtime.getRuntime().addShutdownHook(killAtExit);
        Thread reader = new Thread(this::read, "submitter-output");
        reader.setDaemon(true);
        reader.start();
    }

    /** Waits for the first task's result, and returns the system's version. */
    String awaitFirstResult() {
        return answer("its launch");
    }

    double ageSeconds() {
        return (double) (System.nanoTime() - startNanos) / 1e9;
    }

    double nanos(String loop, long count, long iterations) {
        orders.println(loop + " " + count + " " + iterations);
        return Double.parseDouble(answer("the loop '" + loop + "'"));
    }

    /** What the files in its working folder take on disk. That is its temporary folder too. */
    double diskBytes() {
        long first = firstProcesses()
                .findFirst()
                .orElseThrow(() -> new Failure("it ended before its files were counted"))
                .pid();
        // du fails if a file goes while it counts, but still prints the sum.
        return Commands.output("sh", "-c", "du -s -B1 /proc/" + first + "/cwd/ | cut -f1")
                .filter(bytes -> !bytes.isEmpty())
                .map(Double::parseDouble)
                .orElseThrow(() -> new Failure("du could not count its files"));
    }

    @Override
    public void close() {
        orders.close();
        process.onExit().completeOnTimeout(process, EXIT_SECONDS, SECONDS).join();
        kill();
        try {
            Runtime.getRuntime().removeShutdownHook(killAtExit);
        } catch (IllegalStateException shuttingDown) {
            // The hook has done the same.
        }
    }

    private String answer(String step) {
        try {
            Optional<String> answer = answers.poll(ANSWER_SECONDS, SECONDS);
            if (answer != null && answer.isPresent()) {
                return answer.get();
            }
            kill();
            String cause = answer == null ? "no answer for " + ANSWER_SECONDS + " s in " : "it ended in ";
            throw new Failure(cause + step + "\n" + String.join("\n", log));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new Failure("interrupted in " + step);
        }
    }

    /** Below isolate is unshare, and below that the namespace's first process, which takes all others with it. */
    private Stream<ProcessHandle> firstProcesses() {
        return process.children().flatMap(ProcessHandle::children);
    }

    private void kill() {
        while (process.isAlive()) {
            firstProcesses().forEach(ProcessHandle::destroyForcibly);
            process.onExit().completeOnTimeout(process, 1, SECONDS).join();
        }
    }

    private void read() {
        try (BufferedReader output = process.inputReader(UTF_8)) {
            for (String line = output.readLine(); line != null; line = output.readLine()) {
                int mark = line.indexOf(Orders.ANSWER);
                if (mark >= 0) {
                    answers.add(Optional.of(line.substring(mark + Orders.ANSWER.length())));
                } else if (log.add(line) && log.size() > LOG_LINES) {
                    log.removeFirst();
                }
            }
        } catch (IOException e) {
            log.add(e.toString());
        } finally {
            answers.add(Optional.empty());
        }
    }
}
