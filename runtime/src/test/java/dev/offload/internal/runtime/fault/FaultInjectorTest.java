package dev.offload.internal.runtime.fault;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.offload.internal.common.fault.FaultPoint;
import dev.offload.internal.common.launch.LaunchFolder;
import dev.offload.internal.common.settings.Settings;
import dev.offload.internal.recovery.Payload;
import dev.offload.internal.recovery.PoolEffect;
import dev.offload.internal.recovery.RankId;
import dev.offload.internal.recovery.RankReport;
import dev.offload.internal.recovery.Result;
import dev.offload.internal.recovery.resources.RankProfile;
import dev.offload.internal.recovery.resources.ResourceSpec;
import dev.offload.internal.runtime.fault.FaultPoints.Subject;
import dev.offload.internal.runtime.threads.ThreadRanks;
import dev.offload.internal.values.embedded.EmbeddedNodes;
import dev.offload.internal.values.embedded.EmbeddedStores;
import java.lang.ref.WeakReference;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FaultInjectorTest {
    private static final RankId RANK = new RankId(1, 1);

    @Test
    void onlyAttemptsThatMayStillReachAPointAreKept(@TempDir Path folder) {
        LaunchFolder launch = new LaunchFolder(folder);
        launch.add(LaunchFolder.Fact.FAULT_PLAN, "kill-rank at gang-checkpoint");
        FaultInjector faults = new FaultInjector(
                launch,
                new ThreadRanks(
                        Settings.of(Map.of()),
                        folder,
                        getClass().getClassLoader(),
                        node -> {
                            throw new AssertionError("no rank is started");
                        },
                        null,
                        launch),
                new EmbeddedStores(new EmbeddedNodes(0, List.of(folder), new EmbeddedNodes.Environment() {}), "n1"));
        faults.specFor(new PoolEffect.Spawn(RANK, "n1", new RankProfile(ResourceSpec.DEFAULT.defaultShape(), 1, -1)));
        List<WeakReference<Subject>> attempts =
                IntStream.range(0, 7).mapToObj(id -> trap(faults, id)).toList();

        faults.onEvent(new RankReport.Returned(RANK, 0, 0, new Result(Payload.EMPTY, List.of(), 0)));
        faults.onEvent(new RankReport.Threw(RANK, 1, Payload.EMPTY));
        faults.onEvent(new RankReport.Declined(RANK, 2));
        faults.onEvent(new RankReport.Saved(RANK, 3, Payload.EMPTY));
        faults.onEvent(new RankReport.Recalled(RANK, 3, 5));
        faults.onEvent(new RankReport.Recalled(new RankId(2, 1), 5, 6));

        awaitKept(attempts, 3, 6);
        faults.onReleased(RANK);
        awaitKept(attempts);
    }

    private static void awaitKept(List<WeakReference<Subject>> attempts, Integer... ids) {
        await().untilAsserted(() -> {
            System.gc();
            assertThat(IntStream.range(0, attempts.size())
                            .filter(id -> attempts.get(id).get() != null))
                    .containsExactly(ids);
        });
    }

    private static WeakReference<Subject> trap(FaultInjector faults, int id) {
        Subject subject = new Subject("Work.run", id + 1, 1, RANK);
        assertThat(faults.trapsFor(id, subject)).isEqualTo(FaultPoint.GANG_CHECKPOINT.bit());
        return new WeakReference<>(subject);
    }
}
