package dev.offload.it;

import dev.offload.Command;
import dev.offload.Gang;
import dev.offload.GangSize;
import dev.offload.In;
import dev.offload.Offload;
import dev.offload.OffloadRuntime;
import dev.offload.Task;
import dev.offload.TaskContext;
import dev.offload.TaskOptions;
import dev.offload.internal.common.nodes.ThisNode;
import dev.offload.internal.settings.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;

/**
 * {@code RANKS STEP...}: uses each path between nodes, and prints the kernel's names of those that took part. The steps are
 * {@code gang}, {@code value} from the node with the resource {@code first} to that with {@code second}, and the path of
 * {@code sum.c}'s program.
 */
final class Tour {
    static final int VALUE_BYTES = 32 << 20;
    static final int MESSAGE_BYTES = 4 << 20;

    private Tour() {}

    @Offload
    @Gang(2)
    static String meet(TaskContext context) throws MPIException {
        Intracomm comm = context.require(Intracomm.class);
        int bytes = comm.getSize() * MESSAGE_BYTES;
        comm.allToAll(new byte[bytes], MESSAGE_BYTES, MPI.BYTE, new byte[bytes], MESSAGE_BYTES, MPI.BYTE);
        return ThisNode.name();
    }

    @Offload
    static byte[] make() {
        byte[] value = new byte[VALUE_BYTES];
        Arrays.fill(value, (byte) 7);
        return value;
    }

    @Offload
    static String take(@In byte[] value) {
        return value[VALUE_BYTES - 1] + " on " + ThisNode.name();
    }

    /** A shell's line that compiles {@code sum.c} into {@code ./sum}. */
    static String compileSum() {
        return "\"$(offload openmpi)/bin/mpicc\" -o sum "
                + Words.quote(Shell.CHECKOUT + "/integration-tests/src/test/resources/programs/sum.c");
    }

    public static void main(String[] args) throws IOException {
        int ranks = Integer.parseInt(args[0]);
        try (OffloadRuntime runtime = OffloadRuntime.start()) {
            TourTasks tasks = TourTasks.on(runtime);
            for (String step : List.of(args).subList(1, args.length)) {
                switch (step) {
                    case "gang" ->
                        System.out.println("gang "
                                + tasks.with(TaskOptions.none().withGang(GangSize.of(ranks))).meet().join().stream()
                                        .sorted()
                                        .collect(Collectors.joining(" ")));
                    case "value" -> {
                        Task<byte[]> made = tasks.with(TaskOptions.none().withResource("first", 1))
                                .make();
                        System.out.println("value "
                                + tasks.with(TaskOptions.none().withResource("second", 1))
                                        .take(made)
                                        .join());
                    }
                    default -> {
                        Path output = Path.of("sum.txt");
                        runtime.exec(Command.of(
                                                Path.of(step).toAbsolutePath().toString(),
                                                "1",
                                                output.toAbsolutePath().toString())
                                        .mpi(ranks))
                                .join();
                        System.out.println("command " + Files.readString(output).strip());
                    }
                }
            }
        }
    }
}
