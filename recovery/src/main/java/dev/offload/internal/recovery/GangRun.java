package dev.offload.internal.recovery;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One attempt of a gang's task: what its members have said so far. */
final class GangRun {
    /** One answer from each member. */
    static final class Poll<T> {
        private final Map<Integer, T> answers = new TreeMap<>();
        private final int size;

        Poll(int size) {
            this.size = size;
        }

        /** With the last answer, returns them all in the members' order, and begins anew. */
        Optional<List<T>> add(int member, T answer) {
            answers.put(member, answer);
            if (answers.size() < size) {
                return Optional.empty();
            }
            List<T> all = List.copyOf(answers.values());
            answers.clear();
            return Optional.of(all);
        }

        boolean isEmpty() {
            return answers.isEmpty();
        }
    }

    final TaskNode task;
    final GangSpec spec;
    /** Empty until all members are ready. */
    final List<Attempt> attempts = new ArrayList<>();

    final Poll<Result> results;
    final Poll<Payload> saves;
    final Poll<Long> iterations;
    final Poll<Boolean> rollCall;

    long beganAtNanos;
    long savedAtNanos;
    long savingSinceNanos;
    long savedBytes;
    /** The members have been asked to stop for a checkpoint. */
    boolean asked;
    /** The size at which the task is to go on after that; 0 if the gang stays. */
    int askedFor;
    /** A member's exception, which counts only if no other member turns out to have died. */
    Failure.@Nullable Threw threw;
    /** An earlier task of the same members may have caused that. */
    boolean excused;
    /** What becomes of the task, once the members are gone. */
    @Nullable
    Runnable verdict;

    GangRun(TaskNode task, int size) {
        this.task = task;
        spec = requireNonNull(task.needs.gang());
        results = new Poll<>(size);
        saves = new Poll<>(size);
        iterations = new Poll<>(size);
        rollCall = new Poll<>(size);
    }
}
