package dev.offload.internal.runtime.host;

import static dev.offload.internal.runtime.host.SimulatedWorld.check;

import dev.offload.internal.recovery.DataEvent;
import dev.offload.internal.recovery.DataEvent.OfVersion.What;
import dev.offload.internal.recovery.Payload;
import dev.offload.internal.runtime.codec.bytes.ArrayType;
import dev.offload.internal.runtime.submission.Arguments;
import dev.offload.internal.runtime.submission.Command;
import dev.offload.internal.runtime.submission.Keys;
import dev.offload.internal.runtime.submission.Outcome;
import dev.offload.internal.runtime.submission.ResidentUse;
import dev.offload.internal.runtime.submission.ResidentVersion;
import dev.offload.internal.runtime.submission.Submission;
import dev.offload.spi.ResidentArgument.View;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** The program's residents, kept as {@code ResidentCalls} keeps them, beside the values of a sequential run. */
final class SimulatedResidents {
    private static final class Handle {
        ResidentVersion current;

        Handle(ResidentVersion first) {
            current = first;
        }
    }

    private static final ArrayType ARRAY = ArrayType.of(long[].class, 1);
    private static final int FIRST_VALUES = 2;

    final Map<Long, Long> valuesByVersion = new LinkedHashMap<>();
    private final List<Handle> handles = new ArrayList<>();
    private final Map<Long, ResidentVersion> previous = new HashMap<>();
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
        for (Handle handle : handles) {
            if (world.chance(0.5)) {
                boolean mapped = world.chance(mappedShare);
                boolean writes = !mapped && world.chance(0.6);
                uses.add(new ResidentUse(
                        versionOf(handle),
                        mapped ? View.MAPPED : View.VALUE,
                        !writes || world.chance(0.85),
                        writes,
                        null));
            }
        }
        return uses;
    }

    List<Long> valuesReadBy(List<ResidentUse> uses) {
        return uses.stream()
                .filter(use -> use.reads())
                .map(use -> valuesByVersion.get(use.from().id()))
                .toList();
    }

    void post(Submission submission, long result) {
        Arguments arguments = submission.arguments();
        for (int i = 0; i < arguments.residents().size(); i++) {
            ResidentUse use = arguments.residents().get(i);
            if (use.writes()) {
                previous.put(use.to().id(), use.from());
                handles.stream()
                        .filter(handle -> handle.current.equals(use.from()))
                        .forEach(handle -> handle.current = use.to());
                valuesByVersion.put(use.to().id(), SimulatedScript.mix(result, i));
            }
        }
        host.post(new Command.SubmitWithResidents(submission, List.of()));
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
        for (Handle handle : handles) {
            read(handle, false);
            tell(handle.current, What.RELEASED);
        }
    }

    private Handle create() {
        long id = -1L - valuesByVersion.size();
        // Equal first values share a checkpoint.
        long firstValue = id % FIRST_VALUES;
        Payload value = SimulatedCopies.pack(firstValue, cluster.codec);
        ResidentVersion first = new ResidentVersion(id, Keys.ofResident(value), Keys.ofResident(value), ARRAY, null);
        valuesByVersion.put(id, firstValue);
        host.post(new Command.CreateResident(first, value, new CompletableFuture<>()));
        return new Handle(first);
    }

    private ResidentVersion versionOf(Handle handle) {
        ResidentVersion whole = handle.current;
        while (whole.writer() != null
                && (whole.writer().completion.outcome() instanceof Outcome.Cancelled
                        || (whole.writer().completion.outcome() instanceof Outcome.Failed failed && failed.isSeen()))) {
            world.mark(
                    whole.writer().completion.outcome() instanceof Outcome.Failed
                            ? SimulationMixBranch.WENT_BACK_AFTER_FAILURE
                            : SimulationMixBranch.WENT_BACK_AFTER_CANCEL);
            whole = previous.get(whole.id());
        }
        if (!whole.equals(handle.current)) {
            tell(whole, What.HELD);
            tell(handle.current, What.RELEASED);
            handle.current = whole;
        }
        return whole;
    }

    private void read(Handle handle, boolean stores) {
        ResidentVersion version = versionOf(handle);
        world.trace("main", (stores ? "stores " : "reads ") + version.id());
        tell(version, What.HELD);
        openReads++;
        CompletableFuture<Payload> answer = new CompletableFuture<>();
        Runnable ask = () -> host.post(dispatcher -> {
            if (version.writer() != null && !(version.writer().completion.outcome() instanceof Outcome.Value)) {
                endRead(version);
            } else if (stores) {
                CompletableFuture<Boolean> stored = new CompletableFuture<>();
                var unusedStoring = stored.whenComplete((done, refusal) -> {
                    if (refusal == null) {
                        answer.complete(Payload.EMPTY);
                    } else {
                        answer.completeExceptionally(refusal);
                    }
                });
                dispatcher.run(new Command.StoreVersion(version, stored));
            } else {
                dispatcher.run(new Command.ReadVersion(version, answer));
            }
        });
        var unused = answer.whenComplete((value, refusal) -> world.after(0, () -> {
            world.markIf(refusal != null, SimulationMixBranch.READ_REFUSED);
            check(refusal == null || cluster.taskChecker.hasRebuildFailed(), "a read was refused", refusal);
            check(
                    stores
                            || refusal != null
                            || SimulatedCopies.unpack(value, cluster.codec) == valuesByVersion.get(version.id()),
                    "a resident is not that of a sequential run",
                    version.id());
            endRead(version);
        }));
        if (version.writer() == null) {
            ask.run();
        } else {
            version.writer().completion.whenDone(outcome -> ask.run());
        }
    }

    private void endRead(ResidentVersion version) {
        tell(version, What.RELEASED);
        openReads--;
    }

    private void tell(ResidentVersion version, What what) {
        world.trace("main", what + " " + version.id());
        host.post(dispatcher -> dispatcher.on(new DataEvent.OfVersion(version.id(), what)));
    }
}
