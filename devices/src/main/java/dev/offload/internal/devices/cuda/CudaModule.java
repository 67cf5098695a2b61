package dev.offload.internal.devices.cuda;

import static java.nio.charset.StandardCharsets.UTF_8;
import static jcuda.driver.JCudaDriver.cuFuncGetAttribute;
import static jcuda.driver.JCudaDriver.cuLaunchKernel;
import static jcuda.driver.JCudaDriver.cuModuleGetFunction;
import static jcuda.driver.JCudaDriver.cuModuleLoadDataJIT;
import static jcuda.driver.JCudaDriver.cuModuleUnload;

import dev.offload.internal.devices.backend.Backend;
import dev.offload.internal.devices.backend.BackendException;
import dev.offload.internal.devices.backend.BackendException.Reason;
import dev.offload.internal.devices.backend.Grid;
import dev.offload.internal.devices.backend.Parameter;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import jcuda.Pointer;
import jcuda.driver.CUfunction;
import jcuda.driver.CUfunction_attribute;
import jcuda.driver.CUjit_option;
import jcuda.driver.CUmodule;
import jcuda.driver.CUresult;
import jcuda.driver.JITOptions;
import org.jspecify.annotations.Nullable;

/** PTX or a cubin, loaded on a GPU. */
final class CudaModule implements Backend.Program {
    private static final int LOG_BYTES = 16 << 10;

    private final CudaBackend gpu;
    private final Signatures signatures;
    private final CUmodule module = new CUmodule();

    static CudaModule ofPtx(CudaBackend gpu, String ptx) {
        return new CudaModule(gpu, (ptx + '\0').getBytes(UTF_8), new PtxSignatures(ptx));
    }

    static CudaModule ofCubin(CudaBackend gpu, byte[] cubin) {
        return new CudaModule(gpu, cubin, new CubinSignatures(cubin));
    }

    private CudaModule(CudaBackend gpu, byte[] image, Signatures signatures) {
        this.gpu = gpu;
        this.signatures = signatures;
        JITOptions options = new JITOptions();
        options.putInt(CUjit_option.CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, LOG_BYTES);
        options.putBytes(CUjit_option.CU_JIT_ERROR_LOG_BUFFER, new byte[LOG_BYTES]);
        // JCuda may hold a Java array with the collector locked out, and compiling PTX can take seconds.
        Pointer direct = Pointer.to(ByteBuffer.allocateDirect(image.length).put(image));
        int status = gpu.status(() -> cuModuleLoadDataJIT(module, direct, options));
        String log = options.getString(CUjit_option.CU_JIT_ERROR_LOG_BUFFER);
        String detail = (CUresult.stringFor(status) + " " + Objects.toString(log, "")).strip();
        switch (status) {
            case CUresult.CUDA_ERROR_NO_BINARY_FOR_GPU ->
                throw new BackendException(Reason.UNSUITED, "was built for another architecture (" + detail + ")");
            case CUresult.CUDA_ERROR_UNSUPPORTED_PTX_VERSION ->
                throw new BackendException(
                        Reason.UNSUITED, "was built by a CUDA newer than the driver (" + detail + ")");
            case CUresult.CUDA_ERROR_INVALID_PTX,
                    CUresult.CUDA_ERROR_INVALID_IMAGE,
                    CUresult.CUDA_ERROR_INVALID_SOURCE -> throw new BackendException(Reason.BAD_CODE, detail);
            default -> Cuda.checkRoom("loading a module", status);
        }
    }

    @Override
    public Backend.@Nullable Entry find(String name) {
        CUfunction function = new CUfunction();
        int status = gpu.status(() -> cuModuleGetFunction(function, module, name));
        if (status == CUresult.CUDA_ERROR_NOT_FOUND) {
            return null;
        }
        Cuda.checkRoom("loading kernel " + name, status);
        int[] largest = {0};
        int attribute = CUfunction_attribute.CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK;
        gpu.call("cuFuncGetAttribute", () -> cuFuncGetAttribute(largest, attribute, function));
        return new CudaFunction(gpu, function, signatures.parameters(name), largest[0], signatures.requiredGroup(name));
    }

    @Override
    public void close() {
        gpu.release(() -> cuModuleUnload(module));
    }

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record CudaFunction(
            CudaBackend gpu,
            CUfunction function,
            @Nullable List<Parameter> parameters,
            int largestGroup,
            int @Nullable [] requiredGroup)
            implements Backend.Entry {
        @Override
        public void launch(Grid grid, Object[] arguments) {
            Pointer[] values = new Pointer[arguments.length];
            for (int i = 0; i < values.length; i++) {
                values[i] = arguments[i] instanceof Backend.Scalar scalar
                        ? Pointer.to(new long[] {scalar.bits()})
                        : ((CudaMemory) arguments[i]).asArgument;
            }
            int status = gpu.status(() -> cuLaunchKernel(
                    function,
                    grid.groups(0),
                    grid.groups(1),
                    grid.groups(2),
                    grid.groupSize(0),
                    grid.groupSize(1),
                    grid.groupSize(2),
                    0,
                    gpu.stream,
                    values.length == 0 ? null : Pointer.to(values),
                    null));
            Cuda.checkRoom("cuLaunchKernel", status);
        }
    }
}
