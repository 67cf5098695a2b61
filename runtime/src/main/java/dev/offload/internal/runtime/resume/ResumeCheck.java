package dev.offload.internal.runtime.resume;

import dev.offload.internal.run.files.FileState;
import dev.offload.internal.run.journal.Premise;
import dev.offload.internal.runtime.journal.Basis;
import dev.offload.internal.runtime.submission.Refusal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Compares the premises in a journal with those of this start.
 *
 * @param restarted whether the run goes on by itself, after a relaunch or a requeue
 */
public record ResumeCheck(PastRun past, Surroundings now, boolean restarted) {
    private static final int MOST_NAMED = 3;
    private static final Duration AFTER_LAST_RECORD = Duration.ofSeconds(2);

    public void refuseIfChanged(Path folder) {
        Map<Premise, String> earlier = past.premises();
        // Format 1 has none, and damage may have taken some.
        boolean knowsAll = !earlier.isEmpty() && past.damage().isEmpty();
        Set<Premise> all = new LinkedHashSet<>(knowsAll ? now.given() : Set.of());
        all.addAll(earlier.keySet());
        // A flag or a rank-env is mostly also the property or variable that a task reads.
        Set<String> names = new HashSet<>();
        List<String> changed = all.stream()
                .filter(premise -> matters(premise) && !now.matches(premise, earlier.get(premise)))
                .filter(premise -> names.add(premise.name()))
                .map(Premise::toString)
                .toList();
        if (!changed.isEmpty()) {
            String more = changed.size() > MOST_NAMED ? " and " + (changed.size() - MOST_NAMED) + " more" : "";
            throw new Refusal("since the run in " + folder + " was started, this has changed: "
                    + String.join(", ", changed.subList(0, Math.min(changed.size(), MOST_NAMED))) + more + ".");
        }
    }

    /** Makes the premises of this start those of the run. */
    public void carryOver(Basis basis) {
        now.given().forEach(basis::assume);

        past.premises().forEach((premise, digest) -> {
            if (premise.kind() != Premise.Kind.FILE) {
                basis.assume(premise);
            } else if (now.matches(premise, digest)) {
                basis.assume(premise, digest);
            } else if (!mayBeOwnOutput(premise)) {
                basis.assume(premise);
            } else {
                basis.withdraw(premise);
            }
        });
        if (past.checkpoint().isEmpty() && !(restarted && past.tasks().hasCalls())) {
            basis.setFilesOfMain(Surroundings.filesOfMain().toList());
        }
    }

    private boolean matters(Premise premise) {
        return (past.checkpoint().isPresent() || !premise.kind().mattersOnlyBehindCheckpoint())
                && !mayBeOwnOutput(premise);
    }

    /** An argument of {@code main} may name a file that an earlier run has left, and that this one writes anew. */
    private boolean mayBeOwnOutput(Premise premise) {
        return restarted
                && premise.kind() == Premise.Kind.FILE
                && FileState.of(Path.of(premise.name()))
                        .modified()
                        .isBefore(past.lastWritten().plus(AFTER_LAST_RECORD));
    }
}
