package dev.offload.internal.runtime.rank.residents;

import dev.offload.DeviceKind;
import dev.offload.internal.devices.NoDeviceException;
import dev.offload.internal.devices.RankDevice;

/** Where a rank gets its devices. */
public interface DeviceSource {
    /** The real devices of this node. */
    DeviceSource OF_NODE = RankDevices::openOnNode;

    RankDevice open(DeviceKind kind, int slot) throws NoDeviceException;
}
