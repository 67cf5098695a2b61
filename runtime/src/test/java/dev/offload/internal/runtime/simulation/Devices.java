package dev.offload.internal.runtime.simulation;

import dev.offload.DeviceKind;
import dev.offload.internal.devices.DeviceSession;
import dev.offload.internal.devices.NoDeviceException;
import dev.offload.internal.devices.RankDevice;
import dev.offload.internal.runtime.rank.residents.DeviceSource;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The kinds of device that one node has. They can be opened and lent to a task, and have no memory. */
record Devices(Set<DeviceKind> kinds) implements DeviceSource {
    private static final DeviceSession SESSION = answering(DeviceSession.class, Map.of("isBroken", false));

    static Devices random(World world) {
        return new Devices(
                world.chance(0.6)
                        ? Set.of(DeviceKind.CUDA, DeviceKind.OPENCL)
                        : world.oneOf(List.of(Set.of(), Set.of(DeviceKind.CUDA), Set.of(DeviceKind.OPENCL))));
    }

    boolean lacks(DeviceKind wanted) {
        return wanted == DeviceKind.ANY ? kinds.isEmpty() : wanted != DeviceKind.NONE && !kinds.contains(wanted);
    }

    @Override
    public RankDevice open(DeviceKind kind, int slot) throws NoDeviceException {
        if (lacks(kind)) {
            throw new NoDeviceException("no " + kind);
        }
        return answering(RankDevice.class, Map.of("kind", kind, "begin", SESSION));
    }

    /** Its other methods do nothing. */
    private static <T> T answering(Class<T> type, Map<String, Object> answers) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(),
                new Class<?>[] {type},
                (self, method, arguments) -> answers.get(method.getName())));
    }
}
