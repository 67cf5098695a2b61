package dev.offload.internal.cli.chaos;

import dev.offload.internal.common.fault.FaultPoint;
import dev.offload.internal.common.fault.FaultSpec;
import dev.offload.internal.run.model.StoreTable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The faults to try: one for each point that a clean run passed, in an order that makes a short budget go far. */
final class ChaosPlan {
    /** Those that replay a task whose code has run come first. */
    private static final List<FaultPoint> TASK_POINTS = List.of(
            FaultPoint.DURING_TASK,
            FaultPoint.AFTER_JOURNAL,
            FaultPoint.BEFORE_JOURNAL,
            FaultPoint.RESULT_TRANSFER,
            FaultPoint.TASK_START,
            FaultPoint.INPUT_TRANSFER);

    private ChaosPlan() {}

    /** Every method gets a fault at every point before any method gets a fault at the same point again. */
    static Stream<FaultSpec> faultsFor(List<TrialTask> clean, List<StoreTable.Node> stores, long seed) {
        Map<String, List<TrialTask>> byMethod = callsByMethod(clean);
        Random random = new Random(seed);
        byMethod.values().forEach(calls -> Collections.shuffle(calls, random));
        int rounds = byMethod.values().stream().mapToInt(List::size).max().orElse(1);
        return IntStream.range(0, rounds)
                .boxed()
                .flatMap(round -> Stream.concat(
                        ofRound(byMethod.values(), round),
                        round == 0 ? Stream.concat(ofStores(stores), ofStartUp()) : Stream.empty()));
    }

    static FaultSpec at(FaultPoint point, TrialTask task) {
        return FaultSpec.parse((point.isOnHost() ? "kill-host" : "kill-rank") + " at " + point + " of " + task);
    }

    private static Map<String, List<TrialTask>> callsByMethod(List<TrialTask> clean) {
        return clean.stream()
                .filter(TrialTask::hasResult)
                .collect(Collectors.groupingBy(
                        TrialTask::method, TreeMap::new, Collectors.toCollection(ArrayList::new)));
    }

    /** Each point starts at another call, so that the first round already covers several. */
    private static Stream<FaultSpec> ofRound(Collection<List<TrialTask>> methods, int round) {
        return TASK_POINTS.stream()
                .flatMap(point -> methods.stream()
                        .filter(calls -> round < calls.size())
                        .map(calls -> at(point, calls.get((round + TASK_POINTS.indexOf(point)) % calls.size()))));
    }

    private static Stream<FaultSpec> ofStores(List<StoreTable.Node> stores) {
        return Stream.of(FaultPoint.values())
                .filter(point -> stores.stream().anyMatch(store -> hasPassed(store, point)))
                .map(point -> FaultSpec.parse("kill-store at " + point));
    }

    /** If this one has fetched, another has served. */
    private static boolean hasPassed(StoreTable.Node store, FaultPoint point) {
        return switch (point) {
            case STORE_FETCH -> store.fetchedBytes() + store.loadedBytes() > 0;
            case STORE_SERVE -> store.fetchedBytes() > 0;
            case STORE_SPILL -> store.mostSpilledBytes() > 0;
            case STORE_WRITE -> store.writtenBytes() > 0;
            default -> false;
        };
    }

    private static Stream<FaultSpec> ofStartUp() {
        return Stream.of(FaultPoint.values())
                .filter(FaultPoint::isInStartUp)
                .map(point -> FaultSpec.parse("kill-rank at " + point));
    }
}
