package dev.offload.internal.devices.opencl;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.offload.device.DeviceException;
import dev.offload.internal.devices.backend.BackendException;
import java.util.function.Function;
import java.util.function.IntSupplier;
import org.jocl.CL;
import org.jocl.CLException;
import org.jocl.Pointer;
import org.jspecify.annotations.Nullable;

/** Makes JOCL calls with the same outcome whether or not the user has switched its exceptions on. */
final class OpenCl {
    private OpenCl() {}

    /** One of the {@code clGet...Info} calls, with its object and its question bound. */
    interface Query {
        int ask(long bytes, @Nullable Pointer answer, long @Nullable [] neededBytes);
    }

    static int status(IntSupplier call) {
        try {
            return call.getAsInt();
        } catch (CLException e) {
            return e.getStatus();
        }
    }

    static void call(String what, IntSupplier call) {
        check(what, status(call));
    }

    static void check(String what, int status) {
        if (status != CL.CL_SUCCESS) {
            throw new DeviceException(what + " failed with " + CL.stringFor_errorCode(status));
        }
    }

    /** For a call that takes device memory, and may succeed after an eviction. */
    static void checkRoom(String what, int status) {
        if (status == CL.CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL.CL_OUT_OF_HOST_MEMORY) {
            throw new BackendException(
                    BackendException.Reason.FULL, what + " failed with " + CL.stringFor_errorCode(status));
        }
        check(what, status);
    }

    /** Makes a call that returns an object and writes its status to an array. Returns null if that is not success. */
    static <T> @Nullable T tryCreate(int[] status, Function<int[], T> call) {
        try {
            T created = call.apply(status);
            return status[0] == CL.CL_SUCCESS ? created : null;
        } catch (CLException e) {
            status[0] = e.getStatus();
            return null;
        }
    }

    static <T> T create(String what, Function<int[], T> call) {
        int[] status = {0};
        T created = tryCreate(status, call);
        check(what, status[0]);
        return requireNonNull(created);
    }

    /** For a release, which a broken context refuses. The process's end frees it then. */
    static void release(IntSupplier call) {
        status(call);
    }

    static String text(Query query) {
        long[] bytes = {0};
        call("an OpenCL query", () -> query.ask(0, null, bytes));
        byte[] text = new byte[Math.toIntExact(bytes[0]) + 1];
        call("an OpenCL query", () -> query.ask(text.length, Pointer.to(text), null));
        return new String(text, UTF_8).split("\0", 2)[0].strip();
    }

    /** Reads an unsigned number of up to 64 bits, on a little-endian machine. */
    static long number(int bytes, Query query) {
        long[] value = {0};
        call("an OpenCL query", () -> query.ask(bytes, Pointer.to(value), null));
        return value[0];
    }
}
