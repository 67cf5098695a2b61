package dev.offload.examples.cholesky;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offload.OffloadRuntime;
import dev.offload.TaskFailedException;
import dev.offload.examples.Ranks;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CholeskyTest {
    private static final int TILE_SIZE = 21;
    private static final Matrix A = Matrix.covariance(5 * TILE_SIZE);

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theFactorGivesTheMatrixBack(boolean onDevice) {
        try (OffloadRuntime runtime = onDevice ? Ranks.startWithDevice() : Ranks.start()) {
            assertThat(A.residualOf(Cholesky.factor(runtime, A, TILE_SIZE, onDevice)))
                    .isLessThan(Cholesky.TOLERANCE);
        }
    }

    @Test
    void aWrongFactorHasAResidual() {
        assertThat(A.residualOf(new Matrix(A.size))).isOne();
    }

    @Test
    void aMatrixThatIsNotPositiveDefiniteIsRefused() {
        try (OffloadRuntime runtime = Ranks.start()) {
            assertThatThrownBy(() -> Cholesky.factor(runtime, new Matrix(4), 2, false))
                    .isInstanceOf(TaskFailedException.class)
                    .hasMessageContaining("not positive definite");
        }
    }
}
