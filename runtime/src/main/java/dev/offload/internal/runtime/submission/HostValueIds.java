package dev.offload.internal.runtime.submission;

import java.util.concurrent.atomic.AtomicLong;

/** Numbers the values that no task returns: arguments, residents' first versions and saves. Safe for many threads. */
public final class HostValueIds {
    private final AtomicLong last = new AtomicLong();

    public long next() {
        return last.decrementAndGet();
    }
}
