package dev.offload.internal.transport.mpi;

import dev.offload.OffloadException;
import dev.offload.internal.transport.link.Ring;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Win;

/** An MPI-3 shared-memory window between the host and a rank on its node. The rings lie in the host's part. */
record SharedWindow(Win window, ByteBuffer memory) {
    static SharedWindow allocate(Intracomm pair, boolean isRank) throws MPIException {
        // The bindings do not map the window: they write its address into this buffer.
        ByteBuffer address = ByteBuffer.allocateDirect(Long.BYTES).order(ByteOrder.nativeOrder());
        int ownBytes = isRank ? Handshake.TOKEN_PART_BYTES : Handshake.WINDOW_BYTES;
        Win window = new Win(ownBytes, 1, MPI.INFO_NULL, pair, address, Win.FLAVOR_SHARED);
        window.setErrhandler(MPI.ERRORS_RETURN);
        // The standard makes the parts contiguous, so the host's ends where the rank's begins.
        return new SharedWindow(window, bufferAt(address.getLong(0) - (isRank ? Handshake.WINDOW_BYTES : 0)));
    }

    Ring down() {
        return Handshake.ringAt(memory, Handshake.DOWN_OFFSET);
    }

    Ring up() {
        return Handshake.ringAt(memory, Handshake.UP_OFFSET);
    }

    /**
     * Zeroes the rings, and says whether all their pages could be had. The kernel writes them, because it reports a missing
     * page as an error, where a store from here would get SIGBUS.
     */
    boolean takePages() {
        ByteBuffer rest = memory.duplicate();
        try (FileChannel zeros = FileChannel.open(Path.of("/dev/zero"))) {
            while (rest.hasRemaining()) {
                zeros.read(rest);
            }
            return true;
        } catch (IOException noPage) {
            return false;
        }
    }

    /** Through the constructor that JNI's NewDirectByteBuffer uses. */
    private static ByteBuffer bufferAt(long address) {
        try {
            Constructor<?> constructor = Class.forName("java.nio.DirectByteBuffer")
                    .getDeclaredConstructor(long.class, Runtime.version().feature() >= 21 ? long.class : int.class);
            constructor.setAccessible(true);
            return (ByteBuffer) constructor.newInstance(address, Handshake.WINDOW_BYTES);
        } catch (ReflectiveOperationException e) {
            throw new OffloadException("this JDK cannot map a shared window. Set transport to one-sided.", e);
        }
    }
}
