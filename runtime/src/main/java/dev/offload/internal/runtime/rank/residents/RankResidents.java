package dev.offload.internal.runtime.rank.residents;

import static java.util.Objects.requireNonNull;

import dev.offload.OffloadException;
import dev.offload.internal.common.concurrent.Waits;
import dev.offload.internal.devices.RankDevice;
import dev.offload.internal.runtime.codec.Codec;
import dev.offload.internal.runtime.codec.bytes.CodecException;
import dev.offload.internal.runtime.protocol.TaskPlan;
import dev.offload.internal.runtime.rank.control.Reporter;
import dev.offload.internal.runtime.rank.control.TaskStream;
import dev.offload.internal.runtime.rank.readonly.ReadCheck;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The versions that a rank has. The rank decides what it evicts, and tells the host of every change. */
public final class RankResidents {
    private static final int MOST_MAPPED_FILES = 16;

    /** Held for all that may touch a device, and so for the whole of a device task. Fair, to let the version sender in. */
    final ReentrantLock lock = new ReentrantLock(true);

    final RankDevices devices;

    /** Least recently used first. */
    private final Map<Long, LocalVersion> copies = Collections.synchronizedMap(new LinkedHashMap<>(16, 0.75f, true));

    private final Map<String, ByteBuffer> mappedFiles = new LinkedHashMap<>(16, 0.75f, true);
    /** The bytes of the copies that were on the heap when they were last counted. */
    private final Map<Long, Long> counted = new HashMap<>();

    private final Reporter reporter;
    private final Codec codec;
    private long heapBytes;

    public RankResidents(Reporter reporter, Codec codec, DeviceSource source) {
        this.reporter = reporter;
        this.codec = codec;
        devices = new RankDevices(source, reporter, this::evictOneFrom);
    }

    /** For any thread. */
    @Nullable
    LocalVersion find(long version) {
        return copies.get(version);
    }

    void gain(long version, LocalVersion copy) {
        drop(version);
        copies.put(version, copy);
        recount(version);
        reporter.versionGained(version, copy.bytes);
    }

    /** Takes a copy out, without freeing it. */
    @Nullable
    LocalVersion giveUp(long version) {
        reporter.versionDropped(version);
        return remove(version);
    }

    /** Must come before a copy is sent, copied or written. If false, the copy has been discarded. */
    boolean isIntact(long version, LocalVersion copy) {
        if (copy.watch.isIntact(codec)) {
            return true;
        }
        discardChanged(version, copy);
        return false;
    }

    void discardIfChanged(long version) {
        LocalVersion copy = copies.get(version);
        if (copy != null) {
            isIntact(version, copy);
        }
    }

    /** A reader that is still running fails by itself. Those that have ended unchecked cannot be taken back. */
    void discardChanged(long version, LocalVersion copy) {
        if (!copy.watch.uncheckedMethods().isEmpty()) {
            reporter.inputChanged(ReadCheck.reasonToStop(copy.watch.uncheckedMethods()));
        }
        if (copy.equals(copies.get(version))) {
            giveUp(version);
            copy.leaveDevice();
        }
    }

    /** Gives up what only a ruined device has. Sending it would end the rank before it has told of the task's error. */
    void abandon(RankDevice device) {
        Map<Long, LocalVersion> all;
        synchronized (copies) {
            all = new LinkedHashMap<>(copies);
        }
        all.forEach((version, copy) -> {
            if (copy.isOn(device) && copy.heapValue() == null) {
                giveUp(version);
            }
        });
    }

    /** For what the host knows already. */
    public void drop(long version) {
        // The last chance to learn that readers have seen a change.
        discardIfChanged(version);
        Optional.ofNullable(remove(version)).ifPresent(LocalVersion::leaveDevice);
    }

    /** Call when a copy may have moved between the heap and a device. */
    void recount(long version) {
        LocalVersion copy = copies.get(version);
        Long before =
                copy != null && copy.heapValue() != null ? counted.put(version, copy.bytes) : counted.remove(version);
        heapBytes += counted.getOrDefault(version, 0L) - (before == null ? 0 : before);
    }

    /** Takes a version that comes without a task. One that does not fit stays on the host. */
    public void install(TaskPlan plan, TaskStream tasks) {
        TaskPlan.Item item = plan.items().get(0);
        try {
            RankDevice device = plan.devices() == 0 ? null : devices.find(plan.devices(), plan.slot());
            makeRoom(plan, device == null ? item.bytes() : 0);
            gain(item.from(), receive(item, tasks, device));
        } catch (CodecException | OffloadException | OutOfMemoryError e) {
            giveUp(item.from());
        }
    }

    /** To the device, if one is given. */
    LocalVersion receive(TaskPlan.Item item, TaskStream tasks, @Nullable RankDevice device) {
        tasks.nextPart();
        LocalVersion copy = device != null
                ? LocalVersion.receive(tasks, requireNonNull(item.array()), device)
                : LocalVersion.ofValue(requireNonNull(codec.decode(tasks)), item.bytes());
        copy.onHost = true;
        return copy;
    }

    /** A task's own data stays, even if it is over the budget by itself. */
    void makeRoom(TaskPlan plan, long comingBytes) {
        long budget = plan.budgetBytes() >= 0
                ? plan.budgetBytes()
                : Runtime.getRuntime().maxMemory() / 2;
        boolean evicted = true;
        while (evicted && heapBytes + comingBytes > budget) {
            evicted = evictOne(copy -> copy.heapValue() != null);
        }
    }

    /** The kernel keeps the file's pages once for the whole node. */
    ByteBuffer map(String file) throws IOException {
        ByteBuffer mapped = mappedFiles.get(file);
        if (mapped == null) {
            try (FileChannel channel = FileChannel.open(Path.of(file))) {
                mapped = channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size());
            }
            if (mappedFiles.size() == MOST_MAPPED_FILES) {
                mappedFiles.remove(mappedFiles.keySet().iterator().next());
            }
            mappedFiles.put(file, mapped);
        }
        return mapped.asReadOnlyBuffer().order(ByteOrder.LITTLE_ENDIAN);
    }

    public void locked(Runnable action) {
        Waits.lock(lock);
        try {
            action.run();
        } finally {
            lock.unlock();
        }
    }

    public void close() {
        locked(devices::close);
    }

    private boolean evictOneFrom(RankDevice device) {
        return evictOne(copy -> copy.isOn(device));
    }

    private boolean evictOne(Predicate<LocalVersion> frees) {
        Map.Entry<Long, LocalVersion> oldest;
        synchronized (copies) {
            oldest = copies.entrySet().stream()
                    .filter(entry -> !entry.getValue().pinned && frees.test(entry.getValue()))
                    .findFirst()
                    .orElse(null);
        }
        if (oldest == null) {
            return false;
        }
        long version = oldest.getKey();
        LocalVersion copy = oldest.getValue();
        if (!isIntact(version, copy)) {
            return true;
        }
        if (copy.onHost) {
            reporter.versionDropped(version);
        } else {
            copy.send(version, /* kept= */ false, reporter, codec);
        }
        drop(version);
        return true;
    }

    private @Nullable LocalVersion remove(long version) {
        LocalVersion copy = copies.remove(version);
        recount(version);
        return copy;
    }
}
