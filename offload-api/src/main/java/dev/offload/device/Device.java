package dev.offload.device;

import dev.offload.DeviceKind;

/**
 * The accelerator of the rank that runs a task. It is valid during one attempt, and for one thread at a time; work
 * given to it later throws {@link IllegalStateException}.
 *
 * <p>Launches and copies take effect in the order of their calls. The device is synchronized before the task counts as
 * done, so a kernel's failure fails the task that launched it.
 */
public interface Device {
    /** Returns {@link DeviceKind#CUDA} or {@link DeviceKind#OPENCL}. */
    DeviceKind kind();

    /** Returns the name that the driver gives the device. */
    String name();

    /** Returns the size of the device's memory, used or not. */
    long memoryBytes();

    /**
     * Returns a kernel from the first variant of the source that this device can run. A rank builds each source once,
     * so this is cheap to call in every task.
     *
     * @param name the kernel's name; in CUDA C, declare the kernel {@code extern "C"}
     * @throws DeviceException if no variant suits the device, it does not compile, or it has no such kernel
     */
    Kernel kernel(KernelSource source, String name);

    /**
     * Allocates an array of zeros, which is freed when the attempt ends.
     *
     * @param arrayType such as {@code float[].class}; {@link DeviceArray} lists the types
     * @throws DeviceException if the device has no room for it
     */
    <A> DeviceArray<A> allocate(Class<A> arrayType, int length);

    /**
     * Copies a Java array to a new array on the device, which is freed when the attempt ends.
     *
     * @throws DeviceException if the device has no room for it
     */
    <A> DeviceArray<A> upload(A values);

    /**
     * Waits for all work given to the device so far.
     *
     * @throws DeviceException if any of it failed
     */
    void synchronize();
}
