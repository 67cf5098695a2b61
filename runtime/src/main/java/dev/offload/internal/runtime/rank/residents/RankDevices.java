package dev.offload.internal.runtime.rank.residents;

import static java.util.Objects.requireNonNull;

import dev.offload.DeviceKind;
import dev.offload.internal.common.launch.Notice;
import dev.offload.internal.common.nodes.HostShare;
import dev.offload.internal.devices.Devices;
import dev.offload.internal.devices.NoDeviceException;
import dev.offload.internal.devices.RankDevice;
import dev.offload.internal.runtime.call.DeviceBits;
import dev.offload.internal.runtime.log.Log;
import dev.offload.internal.runtime.rank.control.Reporter;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A rank's device of each kind. It is opened by the first task that needs it, so other runs load no driver. */
final class RankDevices {
    private static final AtomicBoolean WARNED = new AtomicBoolean();

    private final Map<DeviceKind, RankDevice> open = new EnumMap<>(DeviceKind.class);
    private final Map<DeviceKind, String> lacks = new EnumMap<>(DeviceKind.class);
    private final DeviceSource source;
    private final Reporter reporter;
    private final Predicate<RankDevice> evictOneFrom;

    RankDevices(DeviceSource source, Reporter reporter, Predicate<RankDevice> evictOneFrom) {
        this.source = source;
        this.reporter = reporter;
        this.evictOneFrom = evictOneFrom;
    }

    /** Null if the node has none of these kinds, which the host is then told. */
    @Nullable
    RankDevice find(int devices, int slot) {
        List<DeviceKind> kinds = new ArrayList<>(DeviceBits.KINDS);
        kinds.removeIf(kind -> (DeviceBits.of(kind) & devices) == 0);
        for (DeviceKind kind : kinds) {
            RankDevice device = lacks.containsKey(kind) ? null : openIfPresent(kind, slot);
            if (device != null) {
                return device;
            }
        }
        for (DeviceKind kind : kinds) {
            reporter.deviceMissing(DeviceBits.of(kind), requireNonNull(lacks.get(kind)));
        }
        return null;
    }

    void close() {
        open.values().forEach(RankDevice::close);
    }

    static RankDevice openOnNode(DeviceKind kind, int slot) throws NoDeviceException {
        RankDevice device = Devices.open(kind, HostShare.placeOnNode(slot, System.getenv()));
        warnIfUnprepared(kind);
        return device;
    }

    /** A rank that is a process has the variable. One that is a thread has only what its JVM was started with. */
    private static void warnIfUnprepared(DeviceKind kind) {
        if (kind == DeviceKind.OPENCL && System.getenv("POCL_SIGFPE_HANDLER") == null && !WARNED.getAndSet(true)) {
            Log.write(Notice.warning("if PoCL is installed, a division by zero no longer throws in this JVM."
                    + " To keep that, start it with POCL_SIGFPE_HANDLER=0."));
        }
    }

    private @Nullable RankDevice openIfPresent(DeviceKind kind, int slot) {
        try {
            if (!open.containsKey(kind)) {
                RankDevice device = source.open(kind, slot);
                device.whenFull(() -> evictOneFrom.test(device));
                open.put(kind, device);
            }
        } catch (NoDeviceException e) {
            lacks.put(kind, String.valueOf(e.getMessage()));
        }
        return open.get(kind);
    }
}
