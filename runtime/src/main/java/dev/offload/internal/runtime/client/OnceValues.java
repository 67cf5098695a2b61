package dev.offload.internal.runtime.client;

import dev.offload.internal.recovery.Payload;
import dev.offload.internal.run.journal.Key;
import dev.offload.internal.runtime.submission.Keys;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** Numbers the values of each name, so that one that the journal has lost is not answered with the next. */
final class OnceValues {
    private static final class Series {
        long length;
    }

    private final Map<String, Series> byName = new ConcurrentHashMap<>();

    /** A value whose supplier throws takes no number: a resumed run will not see it throw. */
    Payload next(String name, Function<Key, Payload> valueOfKey) {
        Series series = byName.computeIfAbsent(name, first -> new Series());
        synchronized (series) {
            Payload value = valueOfKey.apply(Keys.ofName("once", name + "#" + series.length));
            series.length++;
            return value;
        }
    }

    /** A run that is resumed from here counts from 0. */
    void onCheckpoint() {
        byName.clear();
    }
}
