package dev.offload.internal.common.nodes;

import java.io.File;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A job of IBM Spectrum LSF. */
final class LsfJob extends RemoteShellJob {
    private static final String AFFINITY = "LSB_AFFINITY_HOSTFILE";
    private static final String COUNTS = "LSB_MCPU_HOSTS";
    private static final String SLOTS_FILE = "LSB_DJOB_HOSTFILE";
    private static final String SLOTS = "LSB_HOSTS";

    private LsfJob(Map<String, String> variables) {
        super(new JobVariables("LSF", variables), SLOTS_FILE);
    }

    static Optional<LsfJob> of(Map<String, String> variables) {
        return Optional.of(new LsfJob(variables))
                .filter(job -> job.variables.has("LSB_JOBID")
                        && Stream.of(COUNTS, SLOTS_FILE, SLOTS).anyMatch(job.variables::has));
    }

    /** A slot is one CPU, unless the job asked for more with {@code affinity[]}. */
    @Override
    List<NodeSlots> readCpus() {
        List<NodeSlots> slots = variables.has(COUNTS)
                ? variables.read(COUNTS, LsfJob::parseCounts)
                : variables.has(SLOTS_FILE)
                        ? variables.readFile(SLOTS_FILE, NodeSlots::parseList)
                        : variables.read(SLOTS, NodeSlots::parseList);
        // The variable is also set for a job that has no such file, or an empty one.
        Map<String, Set<Integer>> bound = new File(variables.text(AFFINITY)).length() > 0
                ? variables.readFile(AFFINITY, LsfJob::parseAffinity)
                : Map.of();
        return slots.stream()
                .map(node -> new NodeSlots(
                        node.name(),
                        Math.max(
                                node.slots(),
                                bound.getOrDefault(node.name(), Set.of()).size())))
                .toList();
    }

    @Override
    public VariableChanges forMpiexec(List<String> otherNodes) {
        // Any build of mpiexec would place each spawn as the affinity file places the job's first task.
        VariableChanges changes = super.forMpiexec(otherNodes).set("PRTE_MCA_rmaps", "^rank_file");
        // By default LSF ends the whole job when a command of blaunch's is killed, or its node is silent.
        setUnlessGiven(changes, "LSB_DJOB_RTASK_GONE_ACTION", "IGNORE_TASKCRASH");
        setUnlessGiven(changes, "LSB_DJOB_COMMFAIL_ACTION", "KILL_TASKS");
        return changes;
    }

    private void setUnlessGiven(VariableChanges changes, String name, String value) {
        if (!variables.has(name)) {
            changes.set(name, value);
        }
    }

    /** Reads {@code n1 4 n2 4}. */
    private static List<NodeSlots> parseCounts(String text) {
        String[] words = text.split("\\s+", 0);
        if (words.length % 2 != 0) {
            throw new IllegalArgumentException("it is not a list of names, each with a count");
        }
        return NodeSlots.parseList(IntStream.range(0, words.length / 2)
                .mapToObj(i -> words[2 * i] + ":" + words[2 * i + 1])
                .collect(Collectors.joining(",")));
    }

    /** Reads lines such as {@code n1 0,1,2,3 0 2}: a task's node and CPUs, and then its memory. */
    private static Map<String, Set<Integer>> parseAffinity(String text) {
        Map<String, Set<Integer>> cpus = new HashMap<>();
        text.lines()
                .map(line -> line.strip().split("\\s+", 0))
                .filter(words -> words.length > 1)
                .forEach(words -> cpus.computeIfAbsent(words[0].toLowerCase(Locale.ROOT), node -> new HashSet<>())
                        .addAll(Cpus.parse(words[1])));
        return cpus;
    }
}
