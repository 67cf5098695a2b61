package dev.offload.internal.runtime.command;

import dev.offload.internal.common.nodes.NodeNames;
import dev.offload.internal.common.nodes.SchedulerJob;
import dev.offload.internal.common.nodes.SlurmJob;
import dev.offload.internal.recovery.resources.Slot;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What an MPI program's launcher needs inside a scheduler's job, and nothing outside one. It runs on the first slot's node. */
final class LaunchInJob {
    private final Optional<SchedulerJob> job = SchedulerJob.ofChildren(System.getenv());
    private final List<Slot> slots;
    private final List<String> nodes;
    private final List<String> otherNodes;

    LaunchInJob(List<Slot> given) {
        List<String> names = given.stream().map(LaunchInJob::nodeOf).distinct().toList();
        List<String> others = names.subList(1, names.size());
        otherNodes = job.map(found -> found.inOrder(others)).orElse(others);
        nodes = Stream.concat(Stream.of(names.get(0)), otherNodes.stream()).toList();
        slots = given.stream()
                .sorted(Comparator.comparingInt(slot -> nodes.indexOf(nodeOf(slot))))
                .toList();
    }

    /** In the order in which the launcher must be given them. */
    List<Slot> slots() {
        return slots;
    }

    /** What goes before Offload's own mpiexec. */
    List<String> beforeMpiexec() {
        return job.map(found -> found.forMpiexec(otherNodes).asCommandPrefix()).orElse(List.of());
    }

    /** Its flags, if the program spans nodes. */
    List<String> mpiexecFlags() {
        return job.map(found -> found.mpiexecFlags(otherNodes)).orElse(List.of());
    }

    /** What goes before any other launcher, which in a Slurm job is srun or calls it. */
    List<String> beforeOtherLauncher() {
        return job.orElse(null) instanceof SlurmJob slurm
                ? slurm.steps().forProgram(nodes).asCommandPrefix()
                : List.of();
    }

    private static String nodeOf(Slot slot) {
        return NodeNames.plain(slot.node());
    }
}
