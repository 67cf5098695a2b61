package dev.offload.internal.recovery.gang;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Collects one answer from each member of a gang. */
final class MemberAnswers<T> {
    private final Map<Integer, T> answers = new TreeMap<>();
    private final int size;

    MemberAnswers(int size) {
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
