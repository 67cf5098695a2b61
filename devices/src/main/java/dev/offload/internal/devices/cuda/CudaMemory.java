package dev.offload.internal.devices.cuda;

import static jcuda.driver.JCudaDriver.cuMemAlloc;
import static jcuda.driver.JCudaDriver.cuMemFree;
import static jcuda.driver.JCudaDriver.cuMemcpyDtoDAsync;
import static jcuda.driver.JCudaDriver.cuMemsetD8Async;

import dev.offload.device.DeviceException;
import dev.offload.internal.devices.backend.Backend;
import jcuda.Pointer;
import jcuda.driver.CUdeviceptr;

/** One allocation on a GPU. */
final class CudaMemory implements Backend.Memory {
    final CUdeviceptr address = new CUdeviceptr();
    final Pointer asArgument = Pointer.to(address);

    private final CudaBackend gpu;

    CudaMemory(CudaBackend gpu, long bytes) {
        this.gpu = gpu;
        Cuda.checkRoom("allocating " + bytes + " bytes", gpu.status(() -> cuMemAlloc(address, bytes)));
        try {
            gpu.call("zeroing an array", () -> cuMemsetD8Async(address, (byte) 0, bytes, gpu.stream));
        } catch (DeviceException e) {
            close();
            throw e;
        }
    }

    @Override
    public Object handle() {
        return address;
    }

    @Override
    public void startCopyTo(Backend.Memory target, long bytes) {
        gpu.call(
                "a copy on the GPU",
                () -> cuMemcpyDtoDAsync(((CudaMemory) target).address, address, bytes, gpu.stream));
    }

    @Override
    public void close() {
        gpu.release(() -> cuMemFree(address));
    }
}
