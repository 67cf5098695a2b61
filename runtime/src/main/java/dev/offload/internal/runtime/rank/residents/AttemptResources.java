package dev.offload.internal.runtime.rank.residents;

import static java.util.Objects.requireNonNull;

import dev.offload.device.DeviceException;
import dev.offload.internal.common.concurrent.Waits;
import dev.offload.internal.devices.DeviceSession;
import dev.offload.internal.devices.RankDevice;
import dev.offload.internal.recovery.Grant.Source;
import dev.offload.internal.recovery.Payload;
import dev.offload.internal.runtime.codec.Codec;
import dev.offload.internal.runtime.codec.bytes.ArrayType;
import dev.offload.internal.runtime.protocol.TaskPlan;
import dev.offload.internal.runtime.rank.control.TaskStream;
import dev.offload.internal.runtime.rank.readonly.ReadCheck;
import dev.offload.spi.ResidentArgument.View;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntConsumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The device and the residents that one attempt has. What it writes becomes a version only if it succeeds. */
public final class AttemptResources {
    private final TaskPlan plan;
    private final RankResidents residents;
    private final Codec codec;
    /** What the task works on, for each item; null for a mapped one. */
    private final @Nullable LocalVersion[] copies;

    /** What a save has replaced, by item, until the arguments have been read. */
    private final Map<Integer, Object> beforeSave = new HashMap<>(0);

    private final List<Object> lent = new ArrayList<>();
    private final BitSet lentToRead = new BitSet();
    private final List<LocalVersion> pinned = new ArrayList<>();
    private @Nullable RankDevice device;
    private @Nullable DeviceSession session;
    private boolean holdsLock;

    public AttemptResources(TaskPlan plan, RankResidents residents, Codec codec) {
        this.plan = plan;
        this.residents = residents;
        this.codec = codec;
        copies = new LocalVersion[plan.items().size()];
    }

    /**
     * Takes the device and the versions that the plan names.
     *
     * @throws Declined if the rank has no such device, or has evicted what the host thought that it had
     */
    public void open(TaskStream tasks) {
        lock();
        if (plan.devices() != 0) {
            device = residents.devices.find(plan.devices(), plan.slot());
            if (device == null) {
                throw new Declined();
            }
            session = device.begin();
        }
        residents.makeRoom(plan, pinThoseHere());
        for (int i = 0; i < copies.length; i++) {
            take(i, tasks);
        }
    }

    @Nullable
    public DeviceSession session() {
        return session;
    }

    /** The resident itself, for a marked parameter. */
    public Object argument(int index) throws IOException {
        Object argument = viewOf(index);
        lent.add(argument);
        lentToRead.set(index, !plan.items().get(index).writes() && copies[index] != null);
        return argument;
    }

    /** The task's own copy of what {@code pick} takes from a resident's value. */
    public @Nullable Object copyOf(int index, UnaryOperator<@Nullable Object> pick) throws IOException {
        TaskPlan.Item item = plan.items().get(index);
        LocalVersion copy = copies[index];
        if (copy == null) {
            return requireNonNull(item.array()).read(residents.map(item.file()));
        }
        if (!item.writes() && !residents.isIntact(item.from(), copy)) {
            throw new Declined();
        }
        Object value = pick.apply(beforeSave.containsKey(index) ? beforeSave.get(index) : copy.contents());
        ArrayType array = value == null ? null : ArrayType.of(value);
        return value != null && array != null ? array.copyOf(value) : codec.decode(codec.encode(value));
    }

    @SuppressWarnings("ReferenceEquality")
    public boolean hasLent(Object argument) {
        return lent.stream().anyMatch(each -> each == argument);
    }

    public boolean hasLentToRead() {
        return !lentToRead.isEmpty();
    }

    public void watchReads(ReadCheck check) {
        lentToRead.stream().forEach(i -> {
            TaskPlan.Item item = plan.items().get(i);
            LocalVersion copy = requireNonNull(copies[i]);
            boolean justArrived = item.source() == Source.HOST && item.view() == View.VALUE;
            check.addShared(copy.watch, justArrived, () -> residents.discardChanged(item.from(), copy));
        });
    }

    /** Comes just before the task's code. */
    public void begin() {
        beforeSave.clear();
        if (session == null) {
            unlock();
        }
    }

    public boolean writes() {
        return plan.items().stream().anyMatch(TaskPlan.Item::writes);
    }

    /** A save is of no use without what the task has written so far. */
    public Payload encodeSave(Object progress) {
        List<Object> values = new ArrayList<>(List.of(progress));
        if (session != null) {
            session.synchronize();
        }
        forEachWritten(i -> values.add(requireNonNull(copies[i]).contents()));
        return codec.encodeAll(values.toArray());
    }

    /** Puts the written values back as they were at a save, and returns its progress. */
    public Object restoreSave(InputStream save) {
        Iterator<@Nullable Object> values = Arrays.asList(codec.decodeAll(save)).iterator();
        Object progress = requireNonNull(values.next());
        forEachWritten(i -> {
            LocalVersion stale = requireNonNull(copies[i]);
            if (plan.items().get(i).view() == View.VALUE) {
                beforeSave.put(i, stale.contents());
            }
            stale.leaveDevice();
            copies[i] = LocalVersion.ofValue(requireNonNull(values.next()), stale.bytes);
        });
        return progress;
    }

    /** Throws what went wrong on the device after the task's last look. */
    public void endTask() {
        lock();
        if (session != null) {
            session.end();
        }
    }

    public void commit() {
        forEachWritten(i -> {
            LocalVersion written = requireNonNull(copies[i]);
            copies[i] = null;
            written.onWritten();
            pin(written);
            residents.gain(plan.items().get(i).to(), written);
        });
    }

    /** Returns whether the device is ruined. */
    public boolean close(@Nullable ReadCheck readCheck) {
        lock();
        try {
            boolean broken = endSessionQuietly();
            forEachWritten(i -> Optional.ofNullable(copies[i]).ifPresent(LocalVersion::leaveDevice));
            if (broken) {
                residents.abandon(requireNonNull(device));
            } else {
                if (readCheck != null) {
                    // If it has not ended yet, the attempt has failed already, and its own exception says more.
                    readCheck.end();
                }
                plan.items().forEach(item -> residents.recount(item.from()));
                residents.makeRoom(plan, 0);
            }
            return broken;
        } finally {
            pinned.forEach(copy -> copy.pinned = false);
            unlock();
        }
    }

    /** Returns how many bytes the others will take on the heap. */
    private long pinThoseHere() {
        long coming = 0;
        for (TaskPlan.Item item : plan.items()) {
            boolean here = item.source() == Source.RANK || item.source() == Source.RANK_IN_PLACE;
            LocalVersion copy = here ? residents.find(item.from()) : null;
            if (copy != null && item.writes() && !residents.isIntact(item.from(), copy)) {
                throw new Declined();
            } else if (copy != null) {
                pin(copy);
            } else if (here) {
                residents.giveUp(item.from());
                throw new Declined();
            } else if (item.view() == View.VALUE) {
                coming += item.bytes();
            }
        }
        return coming;
    }

    private Object viewOf(int index) throws IOException {
        TaskPlan.Item item = plan.items().get(index);
        LocalVersion copy = copies[index];
        if (copy == null) {
            return MappedViews.of(residents.map(item.file()), requireNonNull(item.array()));
        }
        RankDevice target = deviceFor(item);
        if (target != null) {
            return requireNonNull(session).lend(copy.toDevice(target));
        }
        Object value = copy.toHeap();
        if (item.writes()) {
            copy.leaveDevice();
        }
        return value;
    }

    private void take(int index, TaskStream tasks) {
        TaskPlan.Item item = plan.items().get(index);
        RankDevice target = deviceFor(item);
        LocalVersion copy = switch (item.source()) {
            case NONE -> item.writes() ? LocalVersion.ofZeros(requireNonNull(item.array()), target) : null;
            case HOST -> residents.receive(item, tasks, target);
            case RANK -> {
                LocalVersion here = requireNonNull(residents.find(item.from()));
                yield item.writes() ? here.duplicate(codec, target) : here;
            }
            case RANK_IN_PLACE -> {
                // The move may fail for lack of memory, which must not cost the version.
                if (target != null) {
                    requireNonNull(residents.find(item.from())).toDevice(target);
                }
                yield residents.giveUp(item.from());
            }
        };
        copies[index] = copy;
        if (copy != null && item.source() == Source.HOST && !item.writes()) {
            pin(copy);
            residents.gain(item.from(), copy);
        }
    }

    private boolean endSessionQuietly() {
        if (session == null) {
            return false;
        }
        try {
            session.end();
        } catch (DeviceException e) {
            // The attempt has failed already, and its own exception says more.
        }
        return session.isBroken();
    }

    private @Nullable RankDevice deviceFor(TaskPlan.Item item) {
        return item.view() == View.DEVICE ? device : null;
    }

    private void forEachWritten(IntConsumer action) {
        for (int i = 0; i < copies.length; i++) {
            if (plan.items().get(i).writes()) {
                action.accept(i);
            }
        }
    }

    private void pin(LocalVersion copy) {
        copy.pinned = true;
        pinned.add(copy);
    }

    /** The attempt holds it across calls, and {@link #close} always comes. */
    private void lock() {
        if (!holdsLock) {
            Waits.lock(residents.lock);
            holdsLock = true;
        }
    }

    private void unlock() {
        holdsLock = false;
        residents.lock.unlock();
    }
}
