package dev.offload.internal.devices;

import dev.offload.device.Device;
import dev.offload.device.DeviceArray;
import org.jspecify.annotations.Nullable;

/** One attempt's use of a rank's device. */
public interface DeviceSession extends Device {
    /** Returns a view that is valid until {@link #end()}, which does not free the buffer. */
    DeviceArray<?> lend(DeviceBuffer buffer);

    /**
     * Returns the {@code CUcontext} (the primary one), {@code CUstream} or {@code CUdevice}; the {@code cl_context},
     * {@code cl_command_queue} or {@code cl_device_id}; or null for any other type.
     */
    <T> @Nullable T handle(Class<T> type);

    /**
     * Synchronizes the whole context, so that an asynchronous error is thrown here, and frees what the attempt
     * allocated even then. Does nothing the second time.
     */
    void end();

    /**
     * After {@link #end()}, tells whether a sticky error such as an illegal address has ruined the context, even if the
     * task caught it or raised it through calls of its own. Only a new process can use the device again.
     */
    boolean isBroken();
}
