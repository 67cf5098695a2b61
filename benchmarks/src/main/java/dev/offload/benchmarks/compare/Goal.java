package dev.offload.benchmarks.compare;

import static dev.offload.benchmarks.compare.Contender.Role.FLOOR;
import static dev.offload.benchmarks.compare.Contender.Role.JVM_PEER;
import static dev.offload.benchmarks.compare.Contender.Role.PYTHON_PEER;
import static java.util.Objects.requireNonNull;

import dev.offload.benchmarks.compare.Contender.Role;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Offload's figure is to be {@code factor} times the best of its rivals', or better. */
record Goal(Measure measure, double factor, Predicate<Contender> subjects, Predicate<Contender> rivals, String words) {
    private static final Predicate<Contender> PEERS = inRole(JVM_PEER).or(inRole(PYTHON_PEER));
    private static final Goal ARGUMENT = new Goal(Measure.ARGUMENT, 1.5, named("ray"), "1.5 times Ray");

    static final List<Goal> ON_ONE_NODE = List.of(
            new Goal(Measure.LAUNCH, 0.2, inRole(JVM_PEER), "a fifth of the best JVM peer"),
            new Goal(Measure.THROUGHPUT, 3, PEERS, "3 times the best peer"),
            new Goal(Measure.ROUND_TRIP, 0.5, PEERS, "half the best peer"),
            ARGUMENT,
            new Goal(Measure.METG_INDEPENDENT, 0.2, PEERS, "a fifth of the best peer"),
            new Goal(Measure.METG_STENCIL, 0.2, PEERS, "a fifth of the best peer"),
            new Goal(Measure.KILL, 1, PEERS, "no more than the best peer"));

    static final List<Goal> ON_TWO_NODES = List.of(
            new Goal(Measure.ROUND_TRIP, 2, inRole(FLOOR), "within 2 times a bare ping-pong"),
            new Goal(Measure.ARGUMENT, 0.8, inRole(FLOOR), "80% of a bare put"));

    static final List<Goal> FOR_DATA = List.of(
            asFastAsRay(Measure.CHAIN),
            asFastAsRay(Measure.SHUFFLE),
            aheadWithMarks(Measure.CHAIN),
            aheadWithMarks(Measure.SHUFFLE),
            aheadWithMarks(Measure.BROADCAST),
            ARGUMENT);

    /** For each of Offload's columns. */
    private Goal(Measure measure, double factor, Predicate<Contender> rivals, String words) {
        this(measure, factor, subject -> true, rivals, words);
    }

    private static Goal asFastAsRay(Measure measure) {
        return new Goal(measure, 1, named("offload"), named("ray"), "as fast as Ray");
    }

    private static Goal aheadWithMarks(Measure measure) {
        return new Goal(measure, 1 / 1.5, named("offload-marked"), PEERS, "1.5 times as fast as the best peer");
    }

    private static Predicate<Contender> inRole(Role role) {
        return contender -> contender.role() == role;
    }

    private static Predicate<Contender> named(String name) {
        return contender -> contender.name().equals(name);
    }

    /** How one of Offload's columns stands against a goal. */
    record Verdict(Goal goal, Contender subject, Samples ours, Contender rival, Samples theirs, boolean allRivals) {
        double target() {
            return goal.factor * theirs.median();
        }

        double ratio() {
            return ours.median() / theirs.median();
        }

        boolean isMet() {
            return goal.measure.advantage(ours.median(), target()) >= 1;
        }

        /** Whether other rounds than the medians would give the other verdict. */
        boolean isWithinSpread() {
            return ours.min() <= goal.factor * theirs.max() && ours.max() >= goal.factor * theirs.min();
        }

        String describe() {
            double shortfall = goal.measure.advantage(target(), ours.median());
            return (isMet() ? "met" : "missed by a factor of " + Samples.format(shortfall))
                    + (isWithinSpread() ? ", within the spread" : "")
                    + (allRivals ? "" : ", but not every peer was measured");
        }
    }

    /** Empty if the goal is not for this subject, or if it or all rivals lack the figure. */
    Optional<Verdict> judge(Outcome subject, List<Outcome> lineUp) {
        Samples ours = subject.figures.get(measure);
        if (ours == null || !subjects.test(subject.contender)) {
            return Optional.empty();
        }
        List<Outcome> field = lineUp.stream()
                .filter(outcome -> rivals.test(outcome.contender))
                .toList();
        List<Outcome> measured = field.stream()
                .filter(outcome -> outcome.figures.containsKey(measure))
                .toList();
        boolean all = measured.size() == field.size();
        return measured.stream()
                .max(Comparator.comparingDouble(
                        rival -> measure.advantage(of(rival).median(), 1)))
                .map(best -> new Verdict(this, subject.contender, ours, best.contender, of(best), all));
    }

    private Samples of(Outcome outcome) {
        return requireNonNull(outcome.figures.get(measure));
    }
}
