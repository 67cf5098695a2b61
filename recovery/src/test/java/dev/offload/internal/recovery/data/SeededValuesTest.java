package dev.offload.internal.recovery.data;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.internal.recovery.DataEffect;
import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Random programs with large results and residents, some not deterministic, through the deaths of ranks and stores. */
class SeededValuesTest {
    private static final int SEEDS = Integer.getInteger("seeds", Boolean.getBoolean("soak") ? 20_000 : 200);

    @Test
    void twoMakingsAreNeverMixedAndNothingIsLeft() {
        Set<Class<?>> reached = new HashSet<>();
        for (int seed = 0; seed < SEEDS; seed++) {
            try {
                reached.addAll(new SeededProgram(seed).run());
            } catch (RuntimeException | AssertionError e) {
                throw new AssertionError("seed " + seed, e);
            }
        }
        assertThat(reached)
                .contains(
                        DataEffect.Remake.class,
                        DataEffect.Diverged.class,
                        DataEffect.Install.class,
                        DataEffect.Delete.class,
                        DataEffect.Prefetch.class);
    }
}
