package dev.offload.internal.devices.cuda;

import static java.nio.charset.StandardCharsets.UTF_8;
import static jcuda.driver.JCudaDriver.cuCtxSetCurrent;
import static jcuda.driver.JCudaDriver.cuCtxSynchronize;
import static jcuda.driver.JCudaDriver.cuDeviceGet;
import static jcuda.driver.JCudaDriver.cuDeviceGetAttribute;
import static jcuda.driver.JCudaDriver.cuDeviceGetCount;
import static jcuda.driver.JCudaDriver.cuDeviceGetName;
import static jcuda.driver.JCudaDriver.cuDevicePrimaryCtxRelease;
import static jcuda.driver.JCudaDriver.cuDevicePrimaryCtxRetain;
import static jcuda.driver.JCudaDriver.cuDeviceTotalMem;
import static jcuda.driver.JCudaDriver.cuInit;
import static jcuda.driver.JCudaDriver.cuStreamCreate;
import static jcuda.driver.JCudaDriver.cuStreamDestroy;
import static jcuda.driver.JCudaDriver.cuStreamSynchronize;

import dev.offload.DeviceKind;
import dev.offload.device.DeviceException;
import dev.offload.internal.devices.backend.Backend;
import dev.offload.internal.devices.backend.BackendException;
import dev.offload.internal.kernel.Variant;
import java.util.List;
import java.util.Optional;
import java.util.function.IntSupplier;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdevice;
import jcuda.driver.CUdevice_attribute;
import jcuda.driver.CUresult;
import jcuda.driver.CUstream;
import jcuda.driver.CUstream_flags;
import jcuda.driver.JCudaDriver;

/** One stream in a GPU's primary context, which is the context that cuBLAS and the runtime API use. */
public final class CudaBackend implements Backend {
    final CUstream stream = new CUstream();

    private final CUdevice device = new CUdevice();
    private final CUcontext context = new CUcontext();
    private final String name;
    private final long memoryBytes;
    private final int architecture;

    public static Backend open(int slot) {
        int count = count();
        if (count == 0) {
            throw new DeviceException("the driver sees no GPU");
        }
        return new CudaBackend(Math.floorMod(slot, count));
    }

    /** Makes no context. */
    public static int count() {
        Optional<String> missing = Cuda.load(JCudaDriver.class, "libcuda.so.1");
        if (missing.isPresent()) {
            throw new DeviceException(missing.get());
        }
        int status = Cuda.status(() -> cuInit(0));
        int[] count = {0};
        if (status != CUresult.CUDA_ERROR_NO_DEVICE) {
            Cuda.check("cuInit", status);
            Cuda.call("cuDeviceGetCount", () -> cuDeviceGetCount(count));
        }
        return count[0];
    }

    private CudaBackend(int number) {
        byte[] text = new byte[256];
        long[] total = {0};
        Cuda.call("cuDeviceGet", () -> cuDeviceGet(device, number));
        Cuda.call("cuDeviceGetName", () -> cuDeviceGetName(text, text.length, device));
        Cuda.call("cuDeviceTotalMem", () -> cuDeviceTotalMem(total, device));
        name = new String(text, UTF_8).split("\0", 2)[0];
        memoryBytes = total[0];
        architecture = 10 * attribute(CUdevice_attribute.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)
                + attribute(CUdevice_attribute.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
        Cuda.call("opening the context of " + name, () -> cuDevicePrimaryCtxRetain(context, device));
        try {
            // A blocking stream keeps its order with the default stream, where existing JCuda code does its work.
            call("cuStreamCreate", () -> cuStreamCreate(stream, CUstream_flags.CU_STREAM_DEFAULT));
        } catch (DeviceException e) {
            Cuda.release(() -> cuDevicePrimaryCtxRelease(device));
            throw e;
        }
    }

    private int attribute(int attribute) {
        int[] value = {0};
        Cuda.call("cuDeviceGetAttribute", () -> cuDeviceGetAttribute(value, attribute, device));
        return value[0];
    }

    /** Makes a call in the context. It is set each time, because the thread may be new, or a task may have changed it. */
    int status(IntSupplier call) {
        int status = Cuda.status(() -> cuCtxSetCurrent(context));
        return status == CUresult.CUDA_SUCCESS ? Cuda.status(call) : status;
    }

    void call(String what, IntSupplier call) {
        Cuda.check(what, status(call));
    }

    /** Releases something once the stream has no more use for it. */
    void release(IntSupplier call) {
        status(() -> cuStreamSynchronize(stream));
        Cuda.release(call);
    }

    @Override
    public DeviceKind kind() {
        return DeviceKind.CUDA;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public long memoryBytes() {
        return memoryBytes;
    }

    @Override
    public long largestAllocationBytes() {
        return memoryBytes;
    }

    @Override
    public List<Object> handles() {
        return List.of(context, stream, device);
    }

    @Override
    public void makeCurrent() {
        Cuda.call("cuCtxSetCurrent", () -> cuCtxSetCurrent(context));
    }

    @Override
    public Memory allocate(long bytes) {
        return new CudaMemory(this, bytes);
    }

    @Override
    public Pinned pin(int bytes) {
        return new CudaPinned(this, bytes);
    }

    @Override
    public Program load(Variant variant) {
        return switch (variant.format()) {
            case CUDA ->
                CudaModule.ofPtx(this, PtxCache.standard().compile(new String(variant.code(), UTF_8), architecture));
            case PTX -> CudaModule.ofPtx(this, new String(variant.code(), UTF_8));
            case CUBIN -> CudaModule.ofCubin(this, variant.code());
            case OPENCL -> throw new BackendException(BackendException.Reason.UNSUITED, "is for OpenCL");
        };
    }

    @Override
    public void synchronize() {
        call("the work on " + name, JCudaDriver::cuCtxSynchronize);
    }

    /** A sticky error is by definition one that the next call gives again, so no list of codes is needed. */
    @Override
    public boolean isBroken() {
        return status(() -> cuCtxSynchronize()) != CUresult.CUDA_SUCCESS;
    }

    @Override
    public void close() {
        release(() -> cuStreamDestroy(stream));
        Cuda.release(() -> cuDevicePrimaryCtxRelease(device));
    }
}
