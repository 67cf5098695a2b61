package dev.offload.internal.devices.opencl;

import dev.offload.internal.devices.backend.Backend;
import dev.offload.internal.devices.backend.Grid;
import dev.offload.internal.devices.backend.Parameter;
import java.util.Arrays;
import java.util.List;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.Sizeof;
import org.jocl.cl_kernel;
import org.jspecify.annotations.Nullable;

/** One kernel of an {@link OpenClProgram}. */
final class OpenClKernel implements Backend.Entry {
    private final OpenClBackend device;
    private final cl_kernel kernel;
    private final List<Parameter> parameters;
    private final int largestGroup;
    private final int @Nullable [] requiredGroup;

    OpenClKernel(OpenClBackend device, cl_kernel kernel) {
        this.device = device;
        this.kernel = kernel;
        parameters = OpenClParameters.of(kernel);
        long[] largest = groupInfo(device, kernel, CL.CL_KERNEL_WORK_GROUP_SIZE, 1);
        long[] required = groupInfo(device, kernel, CL.CL_KERNEL_COMPILE_WORK_GROUP_SIZE, 3);
        largestGroup = (int) Math.min(largest[0], Integer.MAX_VALUE);
        requiredGroup = required[0] == 0
                ? null
                : Arrays.stream(required).mapToInt(Math::toIntExact).toArray();
    }

    private static long[] groupInfo(OpenClBackend device, cl_kernel kernel, int property, int count) {
        long[] sizes = new long[count];
        OpenCl.call(
                "clGetKernelWorkGroupInfo",
                () -> CL.clGetKernelWorkGroupInfo(
                        kernel, device.device, property, (long) count * Sizeof.size_t, Pointer.to(sizes), null));
        return sizes;
    }

    @Override
    public List<Parameter> parameters() {
        return parameters;
    }

    @Override
    public int largestGroup() {
        return largestGroup;
    }

    @Override
    public int @Nullable [] requiredGroup() {
        return requiredGroup;
    }

    @Override
    public void launch(Grid grid, Object[] arguments) {
        for (int i = 0; i < arguments.length; i++) {
            set(i, arguments[i]);
        }
        long[] items = new long[grid.dimensions()];
        long[] group = new long[items.length];
        for (int d = 0; d < items.length; d++) {
            group[d] = grid.groupSize(d);
            items[d] = group[d] * grid.groups(d);
        }
        int status = OpenCl.status(
                () -> CL.clEnqueueNDRangeKernel(device.queue, kernel, items.length, null, items, group, 0, null, null));
        OpenCl.checkRoom("clEnqueueNDRangeKernel", status);
        device.flush();
    }

    private void set(int index, Object argument) {
        int status = OpenCl.status(() -> argument instanceof Backend.Scalar scalar
                ? CL.clSetKernelArg(kernel, index, scalar.bytes(), Pointer.to(new long[] {scalar.bits()}))
                : CL.clSetKernelArg(kernel, index, Sizeof.cl_mem, ((OpenClMemory) argument).asArgument));
        if (status != CL.CL_SUCCESS) {
            OpenCl.check(
                    "setting argument " + (index + 1) + " ("
                            + parameters.get(index).declaration() + ")",
                    status);
        }
    }
}
