package dev.offload.internal.runtime.rank;

import static java.util.Objects.requireNonNull;

import dev.offload.internal.common.launch.Notice;
import dev.offload.internal.runtime.log.Log;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;

/** The state that tasks keep on a rank. A factory may itself ask for other state. */
final class RankLocals {
    private final Map<Object, Object> byKey = new HashMap<>();
    private final Deque<AutoCloseable> newestFirst = new ArrayDeque<>();

    @SuppressWarnings("unchecked") // The caller vouches that a key always names one type.
    synchronized <T> T get(Object key, Supplier<? extends T> factory) {
        Object state = byKey.get(key);
        if (state == null) {
            state = requireNonNull(factory.get(), "the factory of rank-local state returned null");
            byKey.put(key, state);
            if (state instanceof AutoCloseable closeable) {
                newestFirst.push(closeable);
            }
        }
        return (T) state;
    }

    synchronized void close() {
        for (AutoCloseable state : newestFirst) {
            try {
                state.close();
            } catch (Exception e) {
                Log.write(Notice.warning(
                        "closing the rank-local " + state.getClass().getName() + " threw " + e));
            }
        }
    }
}
