package dev.offload.internal.runtime;

import dev.offload.Offload;
import java.io.IOException;
import java.util.List;
import java.util.Random;

/** The tasks that many tests share. Most tell the {@link Probe} that they ran. */
final class Work {
    private Work() {}

    @Offload
    static int square(int number) {
        Probe.note("square " + number);
        return number * number;
    }

    @Offload
    static long add(long left, long right) {
        return left + right;
    }

    @Offload
    static int sum(List<Integer> numbers) {
        Probe.note("sum");
        return numbers.stream().mapToInt(Integer::intValue).sum();
    }

    @Offload
    static <T> T echo(T value) {
        Probe.note("echo");
        return value;
    }

    /** Returns the gate's name once it is open. */
    @Offload
    static String pass(String gate) throws InterruptedException {
        Probe.stopAt(gate);
        return gate;
    }

    /** Returns the gate's name if it is open. */
    @Offload
    static String failUnlessOpen(String gate) throws IOException {
        Probe.note(gate);
        if (!Probe.isOpen(gate)) {
            throw new IOException(gate + " is shut");
        }
        return gate;
    }

    @Offload
    static byte[] noise(int seed, int length) {
        Probe.note("noise " + seed);
        return noiseOf(seed, length);
    }

    static byte[] noiseOf(int seed, int length) {
        byte[] bytes = new byte[length];
        new Random(seed).nextBytes(bytes);
        return bytes;
    }
}
