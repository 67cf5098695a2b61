package dev.offload.device;

/**
 * An array in a device's memory. It is valid during one attempt; later, every method but {@link #length()} throws
 * {@link IllegalStateException}, as does a launch with it.
 *
 * @param <A> {@code byte[]}, {@code short[]}, {@code int[]}, {@code long[]}, {@code float[]} or {@code double[]}
 */
public interface DeviceArray<A> {
    /** Returns the number of elements. */
    int length();

    /** Waits for the launches made so far, and returns a copy of the contents. */
    A read();

    /**
     * Replaces the contents, after the launches made so far. The caller may change {@code values} once this returns.
     *
     * @throws IllegalArgumentException if {@code values} has another length
     */
    void write(A values);

    /**
     * Returns the memory's handle, for code that calls JCuda or JOCL itself. Do not free it, or keep it past the
     * attempt.
     *
     * @param type {@code CUdeviceptr} or {@code jcuda.Pointer} on CUDA, and {@code cl_mem} on OpenCL
     * @throws IllegalArgumentException if this device has no handle of that type
     */
    <H> H handle(Class<H> type);
}
