package dev.offload.internal.cli.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.internal.common.fault.FaultSpec;
import dev.offload.internal.run.model.StoreTable;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ChaosPlanTest {
    @Test
    void aStoreIsKilledOnlyAtThePointsThatTheCleanRunPassed() {
        assertThat(faultsOfStores(new StoreTable.Node("n1", 9, 0, 0, 9, 0, 0, 0, 0, 0)))
                .isEmpty();
        assertThat(faultsOfStores(new StoreTable.Node("n1", 9, 0, 0, 9, 5, 0, 0, 5, 0)))
                .containsExactly("kill-store at store-spill", "kill-store at store-write");
        assertThat(faultsOfStores(new StoreTable.Node("n1", 9, 0, 0, 9, 0, 5, 0, 0, 0)))
                .containsExactly("kill-store at store-fetch", "kill-store at store-serve");
    }

    private static Stream<String> faultsOfStores(StoreTable.Node store) {
        return ChaosPlan.faultsFor(List.of(), List.of(store), 1)
                .map(FaultSpec::text)
                .filter(text -> text.startsWith("kill-store"));
    }
}
