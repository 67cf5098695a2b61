package dev.offload.benchmarks.compare;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.benchmarks.compare.Contender.Role;
import dev.offload.benchmarks.compare.Goal.Verdict;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

class GoalTest {
    private final List<Outcome> rivals = List.of(
            outcome("java", Role.JVM_PEER, 90.0, 100.0, 110.0),
            outcome("python", Role.PYTHON_PEER, 10.0),
            outcome("floor", Role.FLOOR, 1.0));

    @Test
    void theBestPeerIsTheHighestOrTheLowestButNeverTheFloor() {
        assertThat(judge(Measure.THROUGHPUT, rivals, 1.0).map(Verdict::target)).hasValue(300.0);
        assertThat(judge(Measure.ROUND_TRIP, rivals, 1.0).map(Verdict::target)).hasValue(5.0);
        assertThat(judge(Measure.LAUNCH, rivals, 1.0).map(Verdict::target)).hasValue(20.0);
    }

    @Test
    void aMissSaysByHowMuchInEitherDirection() {
        assertThat(verdict(Measure.THROUGHPUT, rivals, 200.0)).isEqualTo("missed by a factor of 1.5");
        assertThat(verdict(Measure.ROUND_TRIP, rivals, 20.0)).isEqualTo("missed by a factor of 4");
        assertThat(verdict(Measure.ROUND_TRIP, rivals, 4.0)).isEqualTo("met");
    }

    @Test
    void aVerdictOwnsUpToItsDoubts() {
        assertThat(verdict(Measure.THROUGHPUT, rivals, 320.0)).isEqualTo("met, within the spread");
        assertThat(verdict(Measure.ROUND_TRIP, rivals.subList(0, 1), 20.0))
                .isEqualTo("met, but not every peer was measured");
        assertThat(judge(Measure.LAUNCH, rivals.subList(1, 3), 1.0)).isEmpty();
    }

    @Test
    void eachStyleOfTaskHasItsOwnGoalAndRivals() {
        List<Outcome> lineUp = List.of(
                outcome("offload", Role.OFFLOAD, 5.0),
                outcome("offload-marked", Role.OFFLOAD, 2.5),
                outcome("ray", Role.PYTHON_PEER, 6.0),
                outcome("spark", Role.JVM_PEER, 3.0));
        Results results = new Results(new Machine("any", 2, 8, "Linux", "17", 0), Effort.FULL, Goal.FOR_DATA, lineUp);

        assertThat(results.verdicts())
                .filteredOn(verdict -> verdict.goal().measure() == Measure.CHAIN)
                .map(verdict ->
                        verdict.subject().name() + " against " + verdict.rival().name() + ": " + verdict.describe())
                .containsExactly(
                        "offload against ray: met", "offload-marked against spark: missed by a factor of 1.25");
    }

    private String verdict(Measure measure, List<Outcome> measured, double ours) {
        return judge(measure, measured, ours).orElseThrow().describe();
    }

    private Optional<Verdict> judge(Measure measure, List<Outcome> measured, double ours) {
        List<Outcome> lineUp = rivals.stream()
                .map(rival -> measured.contains(rival) ? rival : new Outcome(rival.contender, List.of()))
                .toList();
        return Goal.ON_ONE_NODE.stream()
                .filter(goal -> goal.measure() == measure)
                .findFirst()
                .flatMap(goal -> goal.judge(outcome("offload", Role.OFFLOAD, ours), lineUp));
    }

    private static Outcome outcome(String name, Role role, Double... values) {
        Outcome outcome =
                new Outcome(new Contender(name, name, role, List.of(), 0, Set.of(Measure.values()), null), List.of());
        for (Measure measure : Measure.values()) {
            outcome.figures.put(measure, new Samples(List.of(values)));
        }
        return outcome;
    }
}
