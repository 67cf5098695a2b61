package dev.offload.internal.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** How a test watches and steers its tasks. In-process ranks see the same static fields as the test does. */
final class Probe implements BeforeEachCallback, AfterEachCallback {
    private static final Queue<String> events = new ConcurrentLinkedQueue<>();
    private static final Map<String, CountDownLatch> gates = new ConcurrentHashMap<>();
    private static final ByteArrayOutputStream notices = new ByteArrayOutputStream();
    private static Set<Thread> threadsBeforeTest = Set.of();

    private PrintStream standardError;

    static void note(String event) {
        events.add(event);
    }

    static List<String> events() {
        return List.copyOf(events);
    }

    static void awaitEvent(String event) {
        eventually().until(() -> events.contains(event));
    }

    /** Notes the gate's name, and waits until the gate is open. */
    static void stopAt(String gate) throws InterruptedException {
        note(gate);
        latchOf(gate).await();
    }

    static void open(String gate) {
        latchOf(gate).countDown();
    }

    static boolean isOpen(String gate) {
        return latchOf(gate).getCount() == 0;
    }

    /** The lines that the runtime has printed. */
    static List<String> notices() {
        return notices.toString(UTF_8)
                .lines()
                .filter(line -> line.startsWith("offload: "))
                .toList();
    }

    static void forgetEventsAndNotices() {
        events.clear();
        notices.reset();
    }

    /** A busy rank outlives its runtime for a moment, and must not be heard in the next one. */
    static void awaitRanksGone() {
        eventually()
                .until(() -> Thread.getAllStackTraces().keySet().stream()
                        .filter(thread -> thread.getName().startsWith("offload-rank-"))
                        .allMatch(threadsBeforeTest::contains));
    }

    /** Waits until a thread is held up inside the named method. */
    static void awaitBlockedIn(Thread thread, String method) {
        eventually()
                .until(() -> thread.getState() == Thread.State.WAITING
                        && Arrays.stream(thread.getStackTrace())
                                .anyMatch(frame -> frame.getMethodName().equals(method)));
    }

    static ConditionFactory eventually() {
        return await().pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(2))
                .atMost(Duration.ofSeconds(30));
    }

    @Override
    public void beforeEach(ExtensionContext context) {
        reset();
        standardError = System.err;
        System.setErr(new PrintStream(notices, true, UTF_8));
    }

    @Override
    public void afterEach(ExtensionContext context) {
        System.setErr(standardError);
        gates.keySet().forEach(Probe::open);
        awaitRanksGone();
    }

    private static void reset() {
        forgetEventsAndNotices();
        gates.clear();
        threadsBeforeTest = Thread.getAllStackTraces().keySet();
    }

    private static CountDownLatch latchOf(String gate) {
        return gates.computeIfAbsent(gate, name -> new CountDownLatch(1));
    }
}
