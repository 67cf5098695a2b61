package dev.offload.internal.common.nodes;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A job of PBS Professional, OpenPBS or Torque. */
final class PbsJob extends RemoteShellJob {
    private static final String NODES = "PBS_NODEFILE";

    private final int usableCpus;

    /** {@code usableCpus} are those that this process may use. */
    PbsJob(Map<String, String> variables, int usableCpus) {
        super(new JobVariables("PBS", variables), NODES);
        this.usableCpus = usableCpus;
    }

    static Optional<PbsJob> of(Map<String, String> variables) {
        return Optional.of(new PbsJob(variables, Runtime.getRuntime().availableProcessors()))
                .filter(job -> job.variables.has("PBS_JOBID") && job.variables.has(NODES));
    }

    /**
     * The file has a line for each of a chunk's mpiprocs, or else one for the chunk. NCPUS is the first chunk's ompthreads,
     * or else its ncpus. So it may be meant for one line or for all of a node's, and the CPUs of this node have to tell.
     * Torque has a line for each CPU, and no NCPUS.
     */
    @Override
    List<NodeSlots> readCpus() {
        List<NodeSlots> lines = variables.readFile(NODES, PbsJob::countLines);
        int threads = variables.has("NCPUS") ? variables.read("NCPUS", Counts::parse) : 1;
        boolean forEachLine = (long) lines.get(0).slots() * threads == usableCpus;
        return lines.stream()
                .map(node -> new NodeSlots(
                        node.name(), forEachLine ? node.slots() * threads : Math.max(node.slots(), threads)))
                .toList();
    }

    private static List<NodeSlots> countLines(String text) {
        if (text.isBlank()) {
            throw new IllegalArgumentException("the file names no node");
        }
        return NodeSlots.parseList(text);
    }
}
