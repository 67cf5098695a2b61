package dev.offload.internal.runtime.rank;

import static java.util.Objects.requireNonNull;

import dev.offload.Distribution;
import dev.offload.GangMember;
import dev.offload.internal.common.fault.FaultPoint;
import dev.offload.internal.input.Patterns;
import dev.offload.internal.input.Slice;
import dev.offload.internal.recovery.MemberReport.CheckpointPart.Reason;
import dev.offload.internal.recovery.Payload;
import dev.offload.internal.run.journal.Texts;
import dev.offload.internal.runtime.call.IndexRanges;
import dev.offload.internal.runtime.codec.Codec;
import dev.offload.internal.runtime.codec.bytes.ArrayType;
import dev.offload.internal.runtime.codec.bytes.SpareChunks;
import dev.offload.internal.runtime.protocol.AttemptRequest;
import dev.offload.internal.runtime.protocol.TaskHeader;
import dev.offload.internal.runtime.protocol.TaskPlan;
import dev.offload.internal.runtime.rank.control.IterationStops;
import dev.offload.internal.runtime.rank.control.TaskStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One attempt's part in its gang. */
final class MemberContext implements GangMember {
    /** {@code ranges} is empty if another member sends the same. */
    @SuppressWarnings("ArrayRecordComponent")
    private record Part(Object values, int length, int[] ranges, boolean sent) {}

    private final Map<String, Part> parts = new LinkedHashMap<>();
    private final Map<String, ArraySwapCheck> swapChecks = new LinkedHashMap<>();
    private final TaskPlan.Place place;
    private final TaskHeader task;
    private final RankParts rank;
    private @Nullable Object communicator;
    private @Nullable Object fetchedPart;
    private @Nullable String whyNoPart;
    private int askedSize;
    private boolean checkpointRequested;
    private boolean resizeRequested;
    private Runnable onSaved = () -> {};

    MemberContext(TaskPlan.Place place, TaskHeader task, RankParts rank) {
        this.place = place;
        this.task = task;
        this.rank = rank;
        askedSize = place.askedSize();
    }

    @Override
    public int index() {
        return place.member();
    }

    @Override
    public int size() {
        return place.size();
    }

    @Override
    public int firstIteration() {
        return Math.max(0, place.savedIteration());
    }

    @Override
    public <A> A register(String name, A part, Distribution distribution, int length) {
        Part known = parts.get(name);
        int[] ranges = known != null ? known.ranges() : IndexRanges.of(distribution, length, index(), size());
        ArrayType array = ArrayType.of(part);
        if (name.isEmpty()
                || array == null
                || array.length() != IndexRanges.count(ranges)
                || (known != null && known.length() != length)) {
            throw new IllegalArgumentException("member " + index() + " of " + size() + " must register '" + name
                    + "' with a name and a primitive array of " + IndexRanges.count(ranges)
                    + " elements, always of one whole length");
        }
        if (known == null && place.savedIteration() >= 0) {
            rank.control().pass(FaultPoint.GANG_RESTORE, task.traps(), task.attempt());
            Object saved = fetch(new AttemptRequest.SavedPart(name, length, ranges));
            if (saved.getClass() != part.getClass()) {
                throw new IllegalArgumentException("the checkpoint has '" + name + "' as a "
                        + saved.getClass().getSimpleName());
            }
            System.arraycopy(saved, 0, part, 0, array.length());
        }
        if (known == null) {
            swapChecks.put(name, new ArraySwapCheck(name, part));
        } else if (!part.equals(known.values())) {
            swapChecks.remove(name);
        }
        parts.put(name, new Part(part, length, ranges, index() == 0 || !(distribution instanceof Patterns.Replicated)));
        return part;
    }

    @Override
    public void beginIteration(int iteration) {
        if (iteration < 0) {
            throw new IllegalArgumentException("iterations count from 0, so " + iteration + " is none");
        }
        if (!swapChecks.isEmpty()) {
            swapChecks.values().removeIf(check -> !check.onIteration());
        }
        // Saving again what was just restored would forgive the deaths of a task that gets no further.
        checkpointRequested &= iteration != place.savedIteration();
        IterationStops stops = rank.control().stops;
        rank.control().step();
        IterationStops.Stop stop = stops.tryBegin(task.attempt());
        while (stop == null) {
            rank.control().parkUntil(() -> !stops.isHeld());
            stop = stops.tryBegin(task.attempt());
        }
        if (stop == IterationStops.Stop.YIELD || resizeRequested) {
            send(stateAt(iteration), Reason.YIELD);
        } else if (stop == IterationStops.Stop.CHECKPOINT || checkpointRequested) {
            checkpointRequested = false;
            send(stateAt(iteration), stop == IterationStops.Stop.CHECKPOINT ? Reason.ASKED : Reason.OWN);
        }
    }

    @Override
    public void requestCheckpoint() {
        checkpointRequested = true;
    }

    @Override
    public void requestSize(int size) {
        if (size < place.min() || size > place.max()) {
            throw new IllegalArgumentException(
                    "the gang can have " + place.min() + " to " + place.max() + " members, not " + size);
        }
        if (size != askedSize) {
            askedSize = size;
            resizeRequested = size != size();
            rank.mpi().withLink(() -> rank.reporter().wantsSize(task.attempt(), size));
        }
    }

    /** Replaces each distributed argument by this member's part, and borrows MPI. */
    void begin(@Nullable Object[] arguments, Runnable onSaved) {
        this.onSaved = onSaved;
        for (int i = 0; i < arguments.length; i++) {
            if (arguments[i] instanceof Slice slice) {
                int[] ranges = IndexRanges.of(slice.distribution(), slice.length(), index(), size());
                arguments[i] = fetch(new AttemptRequest.ArgumentPart(slice.index(), ranges));
            }
        }
        communicator = rank.mpi().lend();
    }

    @Nullable
    Object communicator() {
        return communicator;
    }

    /** Returns when all members have saved. */
    void save(Payload progress) {
        if (place.min() < place.max() || !parts.isEmpty()) {
            throw new IllegalStateException(
                    "a gang that is malleable, or has registered arrays, is saved by beginIteration. Register its"
                            + " progress as an array.");
        }
        send(rank.codec().encode(Texts.unpack(progress).array()), Reason.OWN);
    }

    void onPart(TaskStream tasks) {
        fetchedPart = rank.codec().decode(tasks.nextPart());
    }

    void onNoPart(TaskStream tasks) {
        whyNoPart = Texts.get(Texts.unpack(tasks.nextPayload()));
    }

    /** A stored format: see docs/internals/journal-format.md. */
    private Payload stateAt(int iteration) {
        List<Object> values = new ArrayList<>(List.of(iteration));
        parts.forEach((name, part) -> {
            if (part.sent()) {
                values.addAll(List.of(name, part.length(), part.ranges(), part.values()));
            }
        });
        return Codec.listOf(values.stream().map(rank.codec()::encode).toList());
    }

    private void send(Payload state, Reason reason) {
        rank.control().pass(FaultPoint.GANG_CHECKPOINT, task.traps(), task.attempt());
        rank.mpi().withLink(() -> {
            rank.control()
                    .awaitSave(task.attempt(), () -> rank.reporter().checkpointPart(task.attempt(), reason, state));
            // A gang that yields is halted here.
            rank.control().parkUntil(() -> reason != Reason.YIELD);
        });
        SpareChunks.recycle(state);
        onSaved.run();
    }

    private Object fetch(AttemptRequest request) {
        fetchedPart = null;
        whyNoPart = null;
        rank.mpi().withLink(() -> {
            rank.reporter().ask(task.attempt(), request, rank.codec());
            while (fetchedPart == null && whyNoPart == null) {
                rank.loop().runNext();
            }
        });
        if (whyNoPart != null) {
            throw new IllegalArgumentException(whyNoPart);
        }
        return requireNonNull(fetchedPart);
    }
}
