package dev.offload.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offload.internal.common.launch.JvmFlags;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import mpi.Intercomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Win;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The patch that Offload's own runs need only when a rank dies at just the wrong moment. */
class OpenMpiPatchTest {
    @RegisterExtension
    final Shell shell = new Shell();

    @Test
    void aPutToADeadProcessFails() throws Exception {
        Shell.Command run = shell.run(
                0,
                "eval \"$(offload env)\"; CLASSPATH=$TESTS timeout 60 mpiexec -n 1 \"$JAVA_HOME/bin/java\" '"
                        + PutToTheDead.class.getName() + "'");
        assertThat(run.output()).isEqualTo("the put failed\n");
    }

    static final class PutToTheDead {
        private PutToTheDead() {}

        public static void main(String[] args) throws MPIException {
            MPI.InitThread(args, MPI.THREAD_SERIALIZED);
            boolean child = args.length > 0;
            String[] childCommand = {
                "-c",
                "exec 2>/dev/null; \"$0\" \"$1\" child; true",
                JvmFlags.javaCommand(),
                PutToTheDead.class.getName()
            };
            Intercomm peer = child
                    ? Intercomm.getParent()
                    : MPI.COMM_SELF.spawn("bash", childCommand, 1, MPI.INFO_NULL, 0, null);
            peer.setErrhandler(MPI.ERRORS_RETURN);
            ByteBuffer memory = ByteBuffer.allocateDirect(1024);
            Win window = new Win(memory, memory.capacity(), 1, MPI.INFO_NULL, peer.merge(child));
            window.setErrhandler(MPI.ERRORS_RETURN);
            if (child) {
                peer.recv(new byte[1], 1, MPI.BYTE, 0, 0);
                Runtime.getRuntime().halt(0);
            }
            window.lockAll(MPI.MODE_NOCHECK);
            window.put(memory, 1, MPI.BYTE, 1, 0, 1, MPI.BYTE);
            window.flush(1);
            peer.send(new byte[1], 1, MPI.BYTE, 0, 0);
            assertThatThrownBy(() -> peer.recv(new byte[1], 1, MPI.BYTE, 0, 0)).isInstanceOf(MPIException.class);

            // Unpatched, the call spins and leaks over a gigabyte a second.
            CompletableFuture.delayedExecutor(3, TimeUnit.SECONDS)
                    .execute(() -> Runtime.getRuntime().halt(1));
            assertThatThrownBy(() -> window.rPut(memory, 1024, MPI.BYTE, 1, 0, 1024, MPI.BYTE))
                    .isInstanceOf(MPIException.class);
            System.out.println("the put failed");
        }
    }
}
