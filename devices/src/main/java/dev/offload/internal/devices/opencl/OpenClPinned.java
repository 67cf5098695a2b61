package dev.offload.internal.devices.opencl;

import dev.offload.device.DeviceException;
import dev.offload.internal.devices.backend.Backend;
import java.nio.ByteBuffer;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.cl_event;
import org.jocl.cl_mem;
import org.jspecify.annotations.Nullable;

/** A buffer that the driver allocates on the host and that stays mapped, which is how OpenCL gives pinned memory. */
final class OpenClPinned implements Backend.Pinned {
    private final OpenClBackend device;
    private final cl_mem backing;
    private final ByteBuffer buffer;
    private final Pointer host;
    private @Nullable cl_event inFlight;

    OpenClPinned(OpenClBackend device, int bytes) {
        this.device = device;
        String what = "pinning " + bytes + " bytes";
        long flags = CL.CL_MEM_READ_WRITE | CL.CL_MEM_ALLOC_HOST_PTR;
        cl_mem created = OpenCl.create(what, status -> CL.clCreateBuffer(device.context, flags, bytes, null, status));
        backing = created;
        try {
            buffer = OpenCl.create(
                    what,
                    status -> CL.clEnqueueMapBuffer(
                            device.queue,
                            created,
                            true,
                            CL.CL_MAP_READ | CL.CL_MAP_WRITE,
                            0,
                            bytes,
                            0,
                            null,
                            null,
                            status));
        } catch (DeviceException e) {
            OpenCl.release(() -> CL.clReleaseMemObject(created));
            throw e;
        }
        host = Pointer.to(buffer);
    }

    @Override
    public ByteBuffer buffer() {
        return buffer;
    }

    @Override
    public void startUpload(Backend.Memory target, long offset, int bytes) {
        cl_mem to = ((OpenClMemory) target).memory;
        cl_event copied = new cl_event();
        OpenCl.call(
                "a copy to the device",
                () -> CL.clEnqueueWriteBuffer(device.queue, to, false, offset, bytes, host, 0, null, copied));
        inFlight = copied;
        device.flush();
    }

    @Override
    public void startDownload(Backend.Memory source, long offset, int bytes) {
        cl_mem from = ((OpenClMemory) source).memory;
        cl_event copied = new cl_event();
        OpenCl.call(
                "a copy from the device",
                () -> CL.clEnqueueReadBuffer(device.queue, from, false, offset, bytes, host, 0, null, copied));
        inFlight = copied;
        device.flush();
    }

    @Override
    public void await() {
        OpenCl.check("a copy, or the work before it,", finishCopy());
    }

    private int finishCopy() {
        cl_event copied = inFlight;
        if (copied == null) {
            return CL.CL_SUCCESS;
        }
        inFlight = null;
        int status = OpenCl.status(() -> CL.clWaitForEvents(1, new cl_event[] {copied}));
        OpenCl.release(() -> CL.clReleaseEvent(copied));
        return status;
    }

    @Override
    public void close() {
        finishCopy();
        OpenCl.release(() -> CL.clEnqueueUnmapMemObject(device.queue, backing, buffer, 0, null, null));
        OpenCl.release(() -> CL.clFinish(device.queue));
        OpenCl.release(() -> CL.clReleaseMemObject(backing));
    }
}
