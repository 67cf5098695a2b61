package dev.offload.internal.transport.mpi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offload.internal.common.launch.JvmFlags;
import dev.offload.internal.transport.link.Ring;
import java.nio.ByteBuffer;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import mpi.Intercomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Win;

/** A program for mpiexec. It copies batches of every shape to a child and back, and then again when the child is dead. */
public final class CopiesToTheDead {
    /** One byte, one chunk, several, and across the ring's end. */
    private static final long[][] BATCHES = {
        {0, 1}, {7, 70_000}, {100, 100 + Ring.CAPACITY / 2}, {Ring.CAPACITY - 1, Ring.CAPACITY + 1}
    };

    private CopiesToTheDead() {}

    public static void main(String[] args) throws MPIException {
        Handshake.initMpi();
        boolean child = args.length > 0;
        String[] childCommand = {
            "-c", "exec 2>/dev/null; \"$0\" \"$1\" child; true", JvmFlags.javaCommand(), CopiesToTheDead.class.getName()
        };
        Intercomm peer =
                child ? Intercomm.getParent() : MPI.COMM_SELF.spawn("bash", childCommand, 1, MPI.INFO_NULL, 0, null);
        peer.setErrhandler(MPI.ERRORS_RETURN);
        ByteBuffer memory = ByteBuffer.allocateDirect(Handshake.WINDOW_BYTES + Handshake.TOKEN_PART_BYTES);
        Win window = Handshake.expose(memory, Handshake.merge(peer, child));
        if (child) {
            echoUntilTold(peer, memory);
            Runtime.getRuntime().halt(0);
        }
        WindowTransfer transfer = WindowTransfer.open(window, memory);
        for (long[] batch : BATCHES) {
            assertComesBack(transfer, peer, batch[0], batch[1]);
        }
        peer.send(new byte[] {1}, 1, MPI.BYTE, 0, 0);
        assertThatThrownBy(() -> peer.recv(new byte[1], 1, MPI.BYTE, 0, 0)).isInstanceOf(MPIException.class);

        // A call that spins leaks over a gigabyte a second.
        CompletableFuture.delayedExecutor(3, TimeUnit.SECONDS)
                .execute(() -> Runtime.getRuntime().halt(1));
        Ring ring = Ring.allocate();
        for (long[] batch : BATCHES) {
            assertThatThrownBy(() -> transfer.startPut(ring, batch[0], batch[1]))
                    .isInstanceOf(MPIException.class);
            assertThatThrownBy(() -> transfer.startGet(ring, batch[0], batch[1]))
                    .isInstanceOf(MPIException.class);
        }
        System.out.println("every copy failed");
    }

    private static void echoUntilTold(Intercomm peer, ByteBuffer memory) throws MPIException {
        byte[] leave = new byte[1];
        while (true) {
            peer.recv(leave, 1, MPI.BYTE, 0, 0);
            if (leave[0] == 1) {
                return;
            }
            memory.put(Handshake.UP_OFFSET, memory, Handshake.DOWN_OFFSET, Ring.TOTAL_BYTES);
            peer.send(leave, 1, MPI.BYTE, 0, 0);
        }
    }

    private static void assertComesBack(WindowTransfer transfer, Intercomm peer, long from, long to)
            throws MPIException {
        Ring down = Ring.allocate();
        Ring up = Ring.allocate();
        Random random = new Random(from);
        for (long position = from; position < to; position++) {
            down.memory().put(Ring.offsetOf(position), (byte) (1 + random.nextInt(255)));
        }
        transfer.startPut(down, from, to);
        finish(transfer);
        peer.send(new byte[1], 1, MPI.BYTE, 0, 0);
        peer.recv(new byte[1], 1, MPI.BYTE, 0, 0);
        transfer.startGet(up, from, to);
        finish(transfer);
        assertThat(up.memory().mismatch(down.memory())).isEqualTo(-1);
    }

    private static void finish(WindowTransfer transfer) throws MPIException {
        while (!transfer.test()) {
            Thread.onSpinWait();
        }
    }
}
