package dev.offload.internal.runtime.rank.readonly;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class CheckBudgetTest {
    private static final long MILLI = 1_000_000;

    private final CheckBudget budget = new CheckBudget("X.f");

    @Test
    void shortCallsOnEverNewVersionsSpendTwoPercent() {
        long spent = 0;
        int calls = 100_000;
        for (int i = 0; i < calls; i++) {
            if (budget.mayWatch(true)) {
                budget.onWatched(true, MILLI);
                spent += 2 * MILLI;
            }
            budget.onCall(MILLI);
            spent += budget.takeComparison(MILLI) ? MILLI : 0;
            budget.onChecked(false);
        }

        assertThat((double) spent / (calls * MILLI)).isBetween(0.019, 0.0205);
        assertThat(budget.hasReadUnwatched()).isTrue();
    }

    @Test
    void aCallThatHidesTheCostIsCheckedWhateverHasBeenSpent() {
        budget.onChecked(false);
        assertThat(budget.takeComparison(1000 * MILLI)).isTrue();
        budget.onCall(49 * MILLI);
        assertThat(budget.takeComparison(MILLI)).isFalse();
        budget.onCall(50 * MILLI);
        assertThat(budget.takeComparison(MILLI)).isTrue();
    }
}
