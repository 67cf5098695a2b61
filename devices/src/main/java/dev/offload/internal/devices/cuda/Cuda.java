package dev.offload.internal.devices.cuda;

import dev.offload.device.DeviceException;
import dev.offload.internal.devices.backend.BackendException;
import dev.offload.internal.devices.backend.NativeLibrary;
import java.util.Optional;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import jcuda.CudaException;
import jcuda.JCudaVersion;
import jcuda.LibUtils;
import jcuda.driver.CUresult;

/** Makes JCuda calls with the same outcome whether or not the user has switched its exceptions on. */
final class Cuda {
    private Cuda() {}

    /** Returns why a class of JCuda cannot be used, if it cannot. */
    static Optional<String> load(Class<?> binding, String system) {
        String name = LibUtils.createPlatformLibraryName(binding.getSimpleName() + "-" + JCudaVersion.get());
        return NativeLibrary.load(binding, LibUtils.createLibraryFileName(name), system);
    }

    static int status(IntSupplier call) {
        try {
            return call.getAsInt();
        } catch (CudaException e) {
            // The exception has no code, but its message is the code's name.
            return IntStream.range(1, CUresult.CUDA_ERROR_UNKNOWN)
                    .filter(code -> CUresult.stringFor(code).equals(e.getMessage()))
                    .findFirst()
                    .orElse(CUresult.CUDA_ERROR_UNKNOWN);
        }
    }

    static void call(String what, IntSupplier call) {
        check(what, status(call));
    }

    static void check(String what, int status) {
        if (status != CUresult.CUDA_SUCCESS) {
            throw new DeviceException(what + " failed with " + CUresult.stringFor(status));
        }
    }

    /** For a call that takes device memory, and may succeed after an eviction. */
    static void checkRoom(String what, int status) {
        if (status == CUresult.CUDA_ERROR_OUT_OF_MEMORY) {
            throw new BackendException(
                    BackendException.Reason.FULL, what + " failed with " + CUresult.stringFor(status));
        }
        check(what, status);
    }

    /** For a release, which a broken context refuses. The process's end frees it then. */
    static void release(IntSupplier call) {
        status(call);
    }
}
