package dev.offload.internal.runtime.loop.effects;

import static java.util.Objects.requireNonNull;

import dev.offload.internal.recovery.RankId;
import dev.offload.internal.run.journal.Entry;
import dev.offload.internal.run.journal.Key;
import dev.offload.internal.runtime.submission.Outcome;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The tasks that one task has called, in all its attempts. A replay finds them by their keys, oldest first. */
final class ChildCalls {
    /** What the running attempt has asked, in order. One that gives false waits for the data thread, and stays first. */
    final Deque<BooleanSupplier> requests = new ArrayDeque<>();

    boolean awaitsData;

    /** The children's large results and arguments, which the parent holds until it ends. */
    final Set<Long> heldValues = new HashSet<>();

    /** The values of those arguments, by the ids of their bytes. */
    final Map<Long, Long> largeArguments = new HashMap<>();

    private final Map<Key, List<TaskState>> byKey = new HashMap<>();
    private final Map<Key, Integer> claimed = new HashMap<>();
    private final Map<Long, Long> occurrences = new HashMap<>();

    /** The calls of the current attempt, by their numbers. */
    private final List<TaskState> numbered = new ArrayList<>();

    private @Nullable RankId rank;
    private long attempt;

    /** That attempt threw, so the next tries the failed children again. */
    private boolean retried;

    /** Null once the attempt is over, and before any. */
    @Nullable
    RankId rank() {
        return rank;
    }

    long attempt() {
        return attempt;
    }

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

    /** Another attempt will follow, and ask again for what this one was still waiting for. */
    void onAttemptOver(boolean retry) {
        rank = null;
        retried |= retry;
        requests.clear();
    }

    TaskState numbered(int number) {
        return numbered.get(number);
    }

    /** How many calls with this content the current attempt has claimed. */
    long occurrencesOf(long ofContent) {
        return occurrences.getOrDefault(ofContent, 0L);
    }

    /** Whether there is a call with this key that the current attempt has yet to claim. */
    boolean hasUnclaimed(Key key) {
        return claimed.getOrDefault(key, 0) < byKey.getOrDefault(key, List.of()).size();
    }

    void add(Key key, TaskState child) {
        byKey.computeIfAbsent(key, first -> new ArrayList<>(1)).add(child);
    }

    /** Makes the oldest unclaimed call with this key the attempt's next. */
    TaskState claim(Key key, long ofContent) {
        occurrences.merge(ofContent, 1L, Long::sum);
        TaskState child = requireNonNull(byKey.get(key)).get(claimed.merge(key, 1, Integer::sum) - 1);
        child.numberInParent = numbered.size();
        numbered.add(child);
        return child;
    }

    /** The files of the current attempt's calls. Of those with one path, a writer's counts. */
    Collection<Entry.OfFile> files() {
        Map<String, Entry.OfFile> byPath = new LinkedHashMap<>();
        for (TaskState child : numbered) {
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

    List<TaskState> unfinished() {
        return byKey.values().stream()
                .flatMap(List::stream)
                .filter(child -> child.outcome == null)
                .toList();
    }

    private boolean mustRunAgain(TaskState child) {
        return child.outcome instanceof Outcome.Cancelled || (retried && child.outcome instanceof Outcome.Failed);
    }
}
