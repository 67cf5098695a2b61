package dev.offload.internal.runtime.host;

import static dev.offload.internal.runtime.host.SimulatedWorld.check;

import dev.offload.internal.recovery.DataEvent;
import dev.offload.internal.recovery.DataEvent.OfVersion.What;
import dev.offload.internal.recovery.Payload;
import dev.offload.internal.runtime.client.ResidentHandle;
import dev.offload.internal.runtime.codec.bytes.ArrayType;
import dev.offload.internal.runtime.submission.Arguments;
import dev.offload.internal.runtime.submission.Call;
import dev.offload.internal.runtime.submission.Keys;
import dev.offload.internal.runtime.submission.Outcome;
import dev.offload.internal.runtime.submission.ResidentUse;
import dev.offload.internal.runtime.submission.ResidentVersion;
import dev.offload.spi.ResidentArgument.View;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** The program's residents, kept as {@code ResidentCalls} keeps them, beside the values of a sequential run. */
final class SimulatedResidents {
    private static final ArrayType ARRAY = ArrayType.of(long[].class, 1);
    private static final int FIRST_VALUES = 2;

    final Map<Long, Long> valuesByVersion = new LinkedHashMap<>();
    private final List<ResidentHandle<?>> handles = new ArrayList<>();
    private final SimulatedWorld world;
    private final SimulatedHost host;
    private final SimulatedMixCluster cluster;
    private final double mappedShare;
    private int openReads;

    SimulatedResidents(SimulatedHost host, SimulatedMixCluster cluster) {
        this.host = host;
        this.cluster = cluster;
        world = cluster.world;
        mappedShare = world.chance(0.1) ? 0.3 : 0;
        for (int count = world.oneOf(List.of(0, 1, 2, 3, 3)); handles.size() < count; ) {
            handles.add(create());
        }
    }

    boolean isReading() {
        return openReads > 0;
    }

    List<ResidentUse> chooseUses() {
        List<ResidentUse> uses = new ArrayList<>();
        for (ResidentHandle<?> handle : handles) {
            if (world.chance(0.5)) {
                boolean mapped = world.chance(mappedShare);
                ResidentUse use = new ResidentUse(handle, versionOf(handle), mapped ? View.MAPPED : View.VALUE);
                use.writes = !mapped && world.chance(0.6);
                use.reads = !use.writes || world.chance(0.85);
                uses.add(use);
            }
        }
        return uses;
    }

    List<Long> valuesReadBy(List<ResidentUse> uses) {
        return uses.stream()
                .filter(use -> use.reads)
                .map(use -> valuesByVersion.get(use.from.id))
                .toList();
    }

    void post(Call call, Arguments arguments, long result) {
        for (int i = 0; i < arguments.residents().size(); i++) {
            ResidentUse use = arguments.residents().get(i);
            if (use.writes) {
                use.to = use.from.next(call, i);
                use.handle.current = use.to;
                valuesByVersion.put(use.to.id, SimulatedScript.mix(result, i));
            }
        }
        host.post(dispatcher -> dispatcher.residents().onCalled(call, arguments, List.of()));
    }

    /** Reads a resident, has it stored, or closes it and makes another. */
    void touchOne() {
        if (handles.isEmpty()) {
            return;
        }
        int index = world.between(0, handles.size() - 1);
        if (world.chance(0.15)) {
            tell(handles.set(index, create()).current, What.RELEASED);
        } else {
            read(handles.get(index), world.chance(0.2));
        }
    }

    void readAndCloseAll() {
        for (ResidentHandle<?> handle : handles) {
            read(handle, false);
            tell(handle.current, What.RELEASED);
        }
    }

    private ResidentHandle<?> create() {
        long id = -1L - valuesByVersion.size();
        // Equal first values share a checkpoint.
        long firstValue = id % FIRST_VALUES;
        Payload value = SimulatedCopies.pack(firstValue, cluster.codec);
        ResidentVersion first = new ResidentVersion(id, Keys.ofResident(value), ARRAY, null);
        valuesByVersion.put(id, firstValue);
        host.post(dispatcher -> dispatcher.residents().create(first, value));
        return new ResidentHandle<>(null, first);
    }

    private ResidentVersion versionOf(ResidentHandle<?> handle) {
        ResidentVersion whole = handle.current;
        while (whole.isGivenUp()) {
            world.mark(
                    whole.writer.outcome instanceof Outcome.Failed
                            ? SimulationMixBranch.WENT_BACK_AFTER_FAILURE
                            : SimulationMixBranch.WENT_BACK_AFTER_CANCEL);
            whole = whole.previous;
        }
        if (!whole.equals(handle.current)) {
            tell(whole, What.HELD);
            tell(handle.current, What.RELEASED);
            handle.current = whole;
        }
        return whole;
    }

    private void read(ResidentHandle<?> handle, boolean stores) {
        ResidentVersion version = versionOf(handle);
        world.trace("main", (stores ? "stores " : "reads ") + version.id);
        tell(version, What.HELD);
        openReads++;
        CompletableFuture<Payload> answer = new CompletableFuture<>();
        Runnable ask = () -> host.post(dispatcher -> {
            if (version.writer != null && !(version.writer.outcome instanceof Outcome.Value)) {
                endRead(version);
            } else if (stores) {
                dispatcher.residents().store(version, answer);
            } else {
                dispatcher.residents().deliver(version, answer);
            }
        });
        var unused = answer.whenComplete((value, refusal) -> world.after(0, () -> {
            world.markIf(refusal != null, SimulationMixBranch.READ_REFUSED);
            check(refusal == null || cluster.taskChecker.hasRebuildFailed(), "a read was refused", refusal);
            check(
                    stores
                            || refusal != null
                            || SimulatedCopies.unpack(value, cluster.codec) == valuesByVersion.get(version.id),
                    "a resident is not that of a sequential run",
                    version.id);
            endRead(version);
        }));
        CompletableFuture<?> written =
                version.writer == null ? CompletableFuture.completedFuture(true) : version.writer.published;
        var unusedAsking = written.thenRun(ask);
    }

    private void endRead(ResidentVersion version) {
        tell(version, What.RELEASED);
        openReads--;
    }

    private void tell(ResidentVersion version, What what) {
        world.trace("main", what + " " + version.id);
        host.post(dispatcher -> dispatcher.on(new DataEvent.OfVersion(version.id, what)));
    }
}
