package dev.offload.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offload.internal.transport.mpi.CopiesToTheDead;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import mpi.Datatype;
import mpi.MPI;
import mpi.MPIException;
import mpi.Op;
import mpi.UserFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What makes an Open MPI without Java and without patches fit for a run. */
class StockOpenMpiTest {
    @RegisterExtension
    final Shell shell = new Shell();

    @Test
    void aCopyToADeadRankFailsAndAWindowBringsNoWarning() throws Exception {
        Shell.Command run = runUnderMpiexec(1, CopiesToTheDead.class);
        assertThat(run.output()).isEqualTo("every copy failed\n");
        assertThat(run.errors()).doesNotContain("untested", "WARNING");
    }

    @Test
    void theBindingsWorkWithoutOpenMpisInternalHeadersAndLeaveTheJvmItsSignals() throws Exception {
        assertThat(runUnderMpiexec(2, UsesTheBindings.class).output()).isEqualTo("done\ndone\n");
    }

    private Shell.Command runUnderMpiexec(int processes, Class<?> program) throws Exception {
        return shell.run(
                0,
                "eval \"$(offload env)\"; CLASSPATH=$TESTS timeout 60 mpiexec -n %d \"$JAVA_HOME/bin/java\" '%s'"
                        .formatted(processes, program.getName()));
    }

    static final class UsesTheBindings {
        private UsesTheBindings() {}

        public static void main(String[] args) throws Exception {
            MPI.Init(args);
            MPI.COMM_WORLD.setErrhandler(MPI.ERRORS_RETURN);
            int me = MPI.COMM_WORLD.getRank();

            // Below and above the size of a pooled buffer.
            for (int count : new int[] {3, 100_000}) {
                int[] values = IntStream.range(0, count).map(i -> i + me).toArray();
                MPI.COMM_WORLD.allReduce(values, count, MPI.INT, new Op(new Sum(), true));
                assertThat(values)
                        .isEqualTo(IntStream.range(0, count).map(i -> 2 * i + 1).toArray());
            }

            Datatype everyOther = Datatype.createVector(3, 1, 2, MPI.INT);
            everyOther.commit();
            int[] spread = me == 0 ? new int[] {1, 2, 3, 4, 5} : new int[] {9, 9, 9, 9, 9};
            MPI.COMM_WORLD.bcast(spread, 1, everyOther, 0);
            assertThat(spread).isEqualTo(me == 0 ? new int[] {1, 2, 3, 4, 5} : new int[] {1, 9, 3, 9, 5});

            assertThatThrownBy(() -> MPI.COMM_WORLD.send(spread, 1, MPI.INT, 7, 0))
                    .isInstanceOfSatisfying(
                            MPIException.class,
                            e -> assertThat(e.getErrorClass()).isEqualTo(MPI.ERR_RANK))
                    .hasMessageContaining("invalid rank");

            // The JVM finds a null reference by SIGSEGV.
            assertThatThrownBy(() -> Files.size(args.length == 0 ? null : Path.of(args[0])))
                    .isInstanceOf(NullPointerException.class);
            MPI.Finalize();
            System.out.println("done");
        }
    }

    private static final class Sum extends UserFunction {
        @Override
        public void call(Object in, Object inOut, int count, Datatype type) {
            for (int i = 0; i < count; i++) {
                ((int[]) inOut)[i] += ((int[]) in)[i];
            }
        }
    }
}
