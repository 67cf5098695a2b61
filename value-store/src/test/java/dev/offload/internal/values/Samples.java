package dev.offload.internal.values;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.offload.internal.values.blocks.Blocks;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import org.awaitility.Awaitility;

/** Seeded bytes, and the short way into and out of a store. */
public final class Samples {
    public static final int BLOCK = Blocks.BYTES;

    private Samples() {}

    public static byte[] bytes(long seed, int length) {
        byte[] bytes = new byte[length];
        new SplittableRandom(seed).nextBytes(bytes);
        return bytes;
    }

    public static ValueRef put(ValueStore store, byte[] bytes) {
        try (ValueWriter writer = store.write()) {
            writer.write(bytes);
            return writer.seal();
        }
    }

    public static byte[] get(ValueStore store, ValueRef value, Sources sources) {
        return get(store, value, 0, (int) value.length(), sources);
    }

    public static byte[] get(ValueStore store, ValueRef value, long offset, int length, Sources sources) {
        try (ValueReader reader = store.read(value, offset, length, sources)) {
            byte[] bytes = new byte[length];
            reader.readElements(bytes, 0, length);
            assertThat(reader.read()).isEqualTo(-1);
            return bytes;
        }
    }

    public static byte[] contentOf(ByteBuffer buffer) {
        byte[] bytes = new byte[buffer.capacity()];
        buffer.get(0, bytes);
        return bytes;
    }

    /** Much faster than AssertJ on large arrays. */
    public static void assertSame(byte[] actual, byte[] expected) {
        assertThat(Arrays.mismatch(actual, expected)).as("the first difference").isEqualTo(-1);
    }

    public static ValueException failureOf(ValueException.Kind kind, Runnable call) {
        Throwable thrown = catchThrowable(call::run);
        assertThat(thrown)
                .isInstanceOfSatisfying(
                        ValueException.class,
                        e -> assertThat(e.kind()).as(e.getMessage()).isEqualTo(kind));
        return (ValueException) thrown;
    }

    /** The JVM throws a little after the access: at the latest when the thread next comes back from the JVM's own code. */
    public static void assertFaults(Runnable access) {
        assertThatThrownBy(() -> {
                    access.run();
                    Thread.currentThread().getStackTrace();
                })
                .isInstanceOf(InternalError.class);
    }

    public static void until(Callable<Boolean> condition) {
        Awaitility.await()
                .atMost(Duration.ofSeconds(30))
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(2))
                .dontCatchUncaughtExceptions()
                .until(condition);
    }
}
