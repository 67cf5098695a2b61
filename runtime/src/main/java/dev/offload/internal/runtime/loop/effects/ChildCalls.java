package dev.offload.internal.runtime.loop.effects;

import dev.offload.internal.recovery.RankId;
import dev.offload.internal.run.journal.Entry;
import dev.offload.internal.run.journal.Key;
import dev.offload.internal.runtime.submission.Call;
import dev.offload.internal.runtime.submission.Outcome;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The tasks that one task has called, in all its attempts. A replay finds them by their keys, oldest first. */
public final class ChildCalls {
    private final Map<Key, List<Call>> byKey = new HashMap<>();
    private final Map<Key, Integer> claimed = new HashMap<>();
    private final Map<Long, Long> occurrences = new HashMap<>();

    /** The calls of the current attempt, by their numbers. */
    private final List<Call> numbered = new ArrayList<>();

    /** Null once the attempt is over, and before any. */
    @Nullable
    RankId rank;

    long attempt;
    /** That attempt threw, so the next tries the failed children again. */
    boolean retried;

    void onCallFrom(RankId rank, long attempt) {
        if (attempt != this.attempt) {
            this.rank = rank;
            this.attempt = attempt;
            claimed.clear();
            occurrences.clear();
            byKey.values().forEach(alike -> alike.removeIf(this::mustRunAgain));
            retried = false;
            numbered.forEach(child -> child.numberInParent = -1);
            numbered.clear();
        }
    }

    Call numbered(int number) {
        return numbered.get(number);
    }

    /** Counts the current attempt's calls with this content, from 0. */
    long nextOccurrence(long ofContent) {
        return occurrences.merge(ofContent, 1L, Long::sum) - 1;
    }

    /** The files of the current attempt's calls. Of those with one path, a writer's counts. */
    Collection<Entry.OfFile> files() {
        Map<String, Entry.OfFile> byPath = new LinkedHashMap<>();
        for (Call child : numbered) {
            if (child.files != null) {
                child.files.forEach((path, file) -> byPath.merge(
                        path,
                        file,
                        (first, next) ->
                                next instanceof Entry.FileNamed named && named.use() != Entry.FileNamed.Use.WRITTEN
                                        ? first
                                        : next));
            }
        }
        return byPath.values();
    }

    /** Takes the call that an earlier attempt made, or else a new one. */
    Call claim(Key key, Supplier<Call> newCall) {
        List<Call> alike = byKey.computeIfAbsent(key, first -> new ArrayList<>(1));
        int index = claimed.merge(key, 1, Integer::sum) - 1;
        if (index == alike.size()) {
            alike.add(newCall.get());
        }
        Call child = alike.get(index);
        child.numberInParent = numbered.size();
        numbered.add(child);
        return child;
    }

    List<Call> unfinished() {
        return byKey.values().stream()
                .flatMap(List::stream)
                .filter(child -> child.outcome == null)
                .toList();
    }

    private boolean mustRunAgain(Call child) {
        return child.outcome instanceof Outcome.Cancelled || (retried && child.outcome instanceof Outcome.Failed);
    }
}
