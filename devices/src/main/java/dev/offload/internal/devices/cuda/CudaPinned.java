package dev.offload.internal.devices.cuda;

import static jcuda.driver.JCudaDriver.cuEventCreate;
import static jcuda.driver.JCudaDriver.cuEventDestroy;
import static jcuda.driver.JCudaDriver.cuEventRecord;
import static jcuda.driver.JCudaDriver.cuEventSynchronize;
import static jcuda.driver.JCudaDriver.cuMemFreeHost;
import static jcuda.driver.JCudaDriver.cuMemHostAlloc;
import static jcuda.driver.JCudaDriver.cuMemcpyDtoHAsync;
import static jcuda.driver.JCudaDriver.cuMemcpyHtoDAsync;

import dev.offload.device.DeviceException;
import dev.offload.internal.devices.backend.Backend;
import java.nio.ByteBuffer;
import java.util.function.IntSupplier;
import jcuda.Pointer;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUevent;
import jcuda.driver.CUevent_flags;

/** Page-locked memory, and an event that marks the end of its last copy. */
final class CudaPinned implements Backend.Pinned {
    private final CudaBackend gpu;
    private final Pointer host = new Pointer();
    private final CUevent copied = new CUevent();
    private final ByteBuffer buffer;
    private boolean inFlight;

    CudaPinned(CudaBackend gpu, int bytes) {
        this.gpu = gpu;
        gpu.call("pinning " + bytes + " bytes", () -> cuMemHostAlloc(host, bytes, 0));
        try {
            gpu.call("cuEventCreate", () -> cuEventCreate(copied, CUevent_flags.CU_EVENT_DISABLE_TIMING));
        } catch (DeviceException e) {
            gpu.release(() -> cuMemFreeHost(host));
            throw e;
        }
        buffer = host.getByteBuffer(0, bytes);
    }

    @Override
    public ByteBuffer buffer() {
        return buffer;
    }

    @Override
    public void startUpload(Backend.Memory target, long offset, int bytes) {
        start("a copy to the GPU", () -> cuMemcpyHtoDAsync(at(target, offset), host, bytes, gpu.stream));
    }

    @Override
    public void startDownload(Backend.Memory source, long offset, int bytes) {
        start("a copy from the GPU", () -> cuMemcpyDtoHAsync(host, at(source, offset), bytes, gpu.stream));
    }

    private static CUdeviceptr at(Backend.Memory memory, long offset) {
        return ((CudaMemory) memory).address.withByteOffset(offset);
    }

    private void start(String what, IntSupplier copy) {
        gpu.call(what, copy);
        Cuda.call(what, () -> cuEventRecord(copied, gpu.stream));
        inFlight = true;
    }

    @Override
    public void await() {
        if (inFlight) {
            inFlight = false;
            gpu.call("a copy, or the work before it,", () -> cuEventSynchronize(copied));
        }
    }

    @Override
    public void close() {
        gpu.release(() -> cuEventDestroy(copied));
        gpu.release(() -> cuMemFreeHost(host));
    }
}
