package dev.offload.internal.runtime.submission;

import dev.offload.spi.TaskMethod;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** Numbers the task methods, whether {@code main} or a task calls them. Safe for many threads. */
public final class CalledMethods {
    private final Map<TaskMethod, CalledMethod> known = new ConcurrentHashMap<>();
    private final Map<String, AtomicLong> callsBySignature = new ConcurrentHashMap<>();
    private final AtomicInteger numbers = new AtomicInteger();

    public CalledMethod of(TaskMethod declared) {
        CalledMethod method = known.get(declared);
        return method != null ? method : known.computeIfAbsent(declared, this::number);
    }

    private CalledMethod number(TaskMethod declared) {
        AtomicLong calls = callsBySignature.computeIfAbsent(declared.signature(), first -> new AtomicLong());
        return new CalledMethod(numbers.incrementAndGet(), declared, calls);
    }
}
