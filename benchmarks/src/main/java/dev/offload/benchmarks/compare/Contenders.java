package dev.offload.benchmarks.compare;

import static dev.offload.benchmarks.compare.Measure.ARGUMENT;
import static dev.offload.benchmarks.compare.Measure.ROUND_TRIP;
import static dev.offload.benchmarks.compare.Measure.THROUGHPUT;

import dev.offload.benchmarks.BareMpi;
import dev.offload.benchmarks.OffloadSubject;
import dev.offload.benchmarks.compare.Contender.Role;
import dev.offload.benchmarks.loops.Subject;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** The systems of each comparison, and how to start them. */
final class Contenders {
    private static final String PYTHON_VARIABLE = "OFFLOAD_PEERS_PYTHON";
    private static final String DEFAULT_PYTHON = System.getProperty("user.home") + "/.cache/offload-peers/bin/python";
    private static final EnumSet<Measure> DATAFLOWS = EnumSet.range(Measure.CHAIN, Measure.DISK);
    private static final Set<Measure> DATA = EnumSet.range(Measure.CHAIN, ARGUMENT);
    private static final Set<Measure> TASKS = EnumSet.complementOf(DATAFLOWS);
    private static final String JAVA =
            Path.of(System.getProperty("java.home"), "bin", "java").toString();

    private final Path root;
    private final Path peers;
    private final String classes;

    Contenders(Path root) {
        this.root = root;
        peers = root.resolve("benchmarks/peers");
        classes = root.resolve("benchmarks/target/classes").toString();
    }

    List<Contender> onOneNode() {
        return List.of(
                new Contender("offload", "Offload", Role.OFFLOAD, offload(Subject.WORKERS, false), 10, TASKS, null),
                jvmPeer("hazelcast", "Hazelcast", 20, "hazelcast.flags", "HazelcastNode", "executor"),
                jvmPeer("hazelcast-durable", "Hazelcast durable", 20, "hazelcast.flags", "HazelcastNode", "durable"),
                jvmPeer("ignite", "Ignite", 45, "ignite.flags", "IgniteNode", "submitter"),
                pythonPeer("ray", "Ray", "ray", TASKS),
                pythonPeer("dask", "Dask", "distributed", TASKS),
                floor(bareMpi(1, "--mca", "btl", "self,sm")));
    }

    List<Contender> forData() {
        return List.of(
                new Contender("offload", "Offload", Role.OFFLOAD, offload(Subject.WORKERS, false), 5, DATA, null),
                new Contender(
                        "offload-marked",
                        "Offload with @In",
                        Role.OFFLOAD,
                        offload(Subject.WORKERS, true),
                        5,
                        DATA,
                        null),
                pythonPeer("ray", "Ray", "ray", DATA),
                pythonPeer("dask", "Dask", "distributed", DATA),
                spark());
    }

    List<Contender> onTwoNodes() {
        return List.of(
                acrossNodes("one-sided"),
                acrossNodes("two-sided"),
                floor(onFirstNode(bareMpi(2, "--host", "n1:1,n2:1", "--map-by", "node", "--mca", "btl", "self,tcp"))));
    }

    private Contender acrossNodes(String transport) {
        List<String> command = onFirstNode(offload(1, false, "--hosts", "n2:1", "--transport", transport));
        Set<Measure> measures = Set.of(THROUGHPUT, ROUND_TRIP, ARGUMENT);
        return new Contender(transport, "Offload " + transport, Role.OFFLOAD, command, 10, measures, null);
    }

    private static Contender floor(List<String> command) {
        return new Contender("mpi", "Bare MPI", Role.FLOOR, command, 0, Set.of(ROUND_TRIP, ARGUMENT), null);
    }

    private List<String> offload(int ranks, boolean marked, String... flags) {
        String commit = Commands.output("git", "-C", root.toString(), "describe", "--always", "--dirty")
                .orElse("unknown");
        return join(
                List.of(root.resolve("bin/offload").toString(), "run"),
                List.of(flags),
                List.of(
                        "-cp",
                        classes,
                        OffloadSubject.class.getName(),
                        String.valueOf(ranks),
                        commit,
                        String.valueOf(marked)));
    }

    private List<String> bareMpi(int nodes, String... flags) {
        Path openMpi = openMpi();
        String classPath = classes + ":" + root.resolve("cli/target/offload/lib/offload-openmpi.jar");
        // In variables, because mpiexec rewrites a command line that it knows for Java's.
        return join(
                List.of(
                        "env",
                        "CLASSPATH=" + classPath,
                        "OMPI_ALLOW_RUN_AS_ROOT=1",
                        "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1"),
                List.of(openMpi.resolve("bin/mpiexec").toString(), "-n", "2", "-x", "CLASSPATH"),
                List.of("--prefix", openMpi.resolve("library").toString()),
                List.of("--mca", "mpi_yield_when_idle", "0"),
                List.of(flags),
                List.of("env", JAVA, "-Djava.library.path=" + openMpi.resolve("lib")),
                List.of(BareMpi.class.getName(), String.valueOf(nodes)));
    }

    private Path openMpi() {
        return Path.of(Commands.output(root.resolve("openmpi/provide").toString())
                .orElseThrow(() -> new IllegalStateException("openmpi/provide failed. Run it to see why.")));
    }

    private List<String> onFirstNode(List<String> command) {
        return join(List.of(root.resolve("benchmarks/on-nodes").toString(), "2"), command);
    }

    private Contender jvmPeer(String name, String title, int warmUpSeconds, String flags, String main, String role) {
        Path jar = peers.resolve("target/offload-peers.jar");
        List<String> command = join(
                List.of(JAVA, "@" + peers.resolve("jvm.flags"), "@" + peers.resolve(flags)),
                List.of("-cp", jar + ":" + peers.resolve("target/dependency") + "/*"),
                List.of("dev.offload.benchmarks.peers." + main, role));
        String absence = Files.exists(jar) ? null : "benchmarks/peers could not be built";
        return new Contender(name, title, Role.JVM_PEER, command, warmUpSeconds, TASKS, absence);
    }

    private Contender spark() {
        Path jar = peers.resolve("spark/target/offload-spark-peer.jar");
        Path libraries = jar.resolveSibling("dependency");
        List<String> command = join(
                List.of("env", "SPARK_HOME=/proc/1/cwd", "SPARK_SCALA_VERSION=2.13", "SPARK_LOCAL_IP=127.0.0.1"),
                List.of(JAVA, "@" + peers.resolve("jvm.flags"), "@" + peers.resolve("spark.flags")),
                List.of("-cp", jar + ":" + libraries + "/*"),
                List.of("dev.offload.benchmarks.spark.SparkDriver", libraries.toString()));
        String absence = Files.exists(jar) ? null : "benchmarks/peers/spark could not be built";
        return new Contender("spark", "Spark", Role.JVM_PEER, command, 20, DATAFLOWS, absence);
    }

    private Contender pythonPeer(String name, String title, String module, Set<Measure> measures) {
        String named = System.getenv().getOrDefault(PYTHON_VARIABLE, DEFAULT_PYTHON);
        String python = named.contains("/") ? Path.of(named).toAbsolutePath().toString() : named;
        // Looks without importing: none of a peer's code runs outside its namespace.
        String lookUp = "import importlib.util as u, sys; sys.exit(not all(map(u.find_spec, sys.argv[1:])))";
        String absence = Commands.output(python, "-c", lookUp, module, "numpy").isPresent()
                ? null
                : "'" + python + "' is not a Python with " + module
                        + " and numpy. Install them as benchmarks/README.md says, or set " + PYTHON_VARIABLE;
        Path scripts = peers.resolve("python");
        List<String> command = List.of(
                "env",
                "PYTHONPATH=" + scripts,
                "PYTHONDONTWRITEBYTECODE=1",
                python,
                scripts.resolve(name + "_peer.py").toString());
        return new Contender(name, title, Role.PYTHON_PEER, command, 3, measures, absence);
    }

    @SafeVarargs
    private static List<String> join(List<String>... parts) {
        List<String> all = new ArrayList<>();
        for (List<String> part : parts) {
            all.addAll(part);
        }
        return all;
    }
}
