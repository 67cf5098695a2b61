package dev.offload.internal.devices.opencl;

import static java.util.Objects.requireNonNull;

import dev.offload.internal.devices.backend.Backend;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.cl_mem;

/** One buffer on an OpenCL device. */
final class OpenClMemory implements Backend.Memory {
    final cl_mem memory;
    final Pointer asArgument;

    private final OpenClBackend device;

    OpenClMemory(OpenClBackend device, long bytes) {
        this.device = device;
        int[] status = {0};
        cl_mem created = OpenCl.tryCreate(
                status, code -> CL.clCreateBuffer(device.context, CL.CL_MEM_READ_WRITE, bytes, null, code));
        if (created != null) {
            // Drivers allocate at the first use, so this is also where a lack of room shows. Wide patterns fill faster.
            int width = (int) Math.min(Long.lowestOneBit(bytes), 128);
            status[0] = OpenCl.status(() -> CL.clEnqueueFillBuffer(
                    device.queue, created, Pointer.to(new byte[width]), width, 0, bytes, 0, null, null));
            if (status[0] != CL.CL_SUCCESS) {
                OpenCl.release(() -> CL.clReleaseMemObject(created));
            }
        }
        OpenCl.checkRoom(
                "allocating " + bytes + " bytes",
                status[0] == CL.CL_OUT_OF_RESOURCES ? CL.CL_MEM_OBJECT_ALLOCATION_FAILURE : status[0]);
        memory = requireNonNull(created);
        asArgument = Pointer.to(memory);
    }

    @Override
    public Object handle() {
        return memory;
    }

    @Override
    public void startCopyTo(Backend.Memory target, long bytes) {
        cl_mem to = ((OpenClMemory) target).memory;
        OpenCl.call(
                "a copy on the device",
                () -> CL.clEnqueueCopyBuffer(device.queue, memory, to, 0, 0, bytes, 0, null, null));
    }

    @Override
    public void close() {
        // Queued work would keep the memory, and whoever evicts needs it now.
        OpenCl.release(() -> CL.clFinish(device.queue));
        OpenCl.release(() -> CL.clReleaseMemObject(memory));
    }
}
