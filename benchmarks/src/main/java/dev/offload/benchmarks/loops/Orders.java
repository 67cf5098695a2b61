package dev.offload.benchmarks.loops;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.InputStreamReader;

/**
 * The submitter's end of the talk with the comparison. It answers once with its version, as soon as it has a first
 * result. Then it answers each line {@code LOOP COUNT ITERATIONS} of its input with nanoseconds, until the input ends.
 */
public final class Orders {
    /** Sets an answer apart from what the systems log. */
    public static final String ANSWER = "@answer ";

    /** Runs one loop. */
    public interface Handler {
        long nanos(String loop, long count, long iterations) throws Exception;
    }

    private Orders() {}

    public static void serve(Subject<?> subject, int workers, String version) throws Exception {
        subject.emptyAndWait();
        serve(version, handlerOf(new Loops<>(subject, workers)));
    }

    public static Handler handlerOf(Loops<?> loops) {
        return (loop, count, iterations) -> switch (loop) {
            case "workers" -> loops.awaitWorkers();
            case "flood" -> loops.flood(count);
            case "trips" -> loops.trips(count);
            case "arguments" -> loops.arguments(count);
            case "bare" -> loops.bare(iterations);
            case "independent" -> loops.independent(count, iterations);
            case "stencil" -> loops.stencil(count, iterations);
            case "kill" -> loops.kill();
            default -> throw new IllegalArgumentException("there is no loop '" + loop + "'");
        };
    }

    public static void serve(String version, Handler handler) throws Exception {
        System.out.println(ANSWER + version);
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            String[] words = line.split(" ", -1);
            System.out.println(ANSWER + handler.nanos(words[0], Long.parseLong(words[1]), Long.parseLong(words[2])));
        }
    }
}
