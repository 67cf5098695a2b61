package dev.offload.benchmarks.spark;

import dev.offload.benchmarks.loops.DataLoops;
import dev.offload.benchmarks.loops.Dataflows;
import dev.offload.benchmarks.loops.Orders;
import dev.offload.benchmarks.loops.Subject;
import dev.offload.benchmarks.loops.Work;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.HashPartitioner;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import scala.Tuple2;

/** The dataflows as RDDs, on two executor processes with a core each. Start it through benchmarks/run. */
public final class SparkDriver implements Dataflows {
    private static final int EXECUTOR_MIB = 3072;

    private final JavaSparkContext spark;

    private SparkDriver(JavaSparkContext spark) {
        this.spark = spark;
    }

    /** Takes the folder of Spark's jars. SPARK_HOME is the working folder, so that all that Spark writes goes with it. */
    public static void main(String[] args) throws Exception {
        Files.createSymbolicLink(Path.of("jars"), Path.of(args[0]));
        try (JavaSparkContext spark = new JavaSparkContext(settings())) {
            SparkDriver driver = new SparkDriver(spark);
            driver.flood(1);
            Orders.serve(spark.version(), new DataLoops(driver).orElse((loop, count, iterations) -> switch (loop) {
                        case "workers" -> driver.awaitWorkers();
                        case "flood" -> driver.flood((int) count);
                        default -> throw new IllegalArgumentException("Spark has no loop '" + loop + "'");
                    }));
        }
    }

    private static SparkConf settings() {
        List<String> flags = ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                .filter(flag -> !flag.startsWith("-Xmx"))
                .toList();
        return new SparkConf()
                .setAppName("dataflows")
                .setMaster("local-cluster[" + Subject.WORKERS + ",1," + EXECUTOR_MIB + "]")
                .set("spark.executor.memory", EXECUTOR_MIB + "m")
                .set("spark.executor.extraJavaOptions", String.join(" ", flags))
                .set("spark.executor.extraClassPath", System.getProperty("java.class.path"))
                .set("spark.driver.host", "127.0.0.1")
                .set("spark.ui.enabled", "false")
                .set("spark.log.level", "WARN")
                .set("spark.serializer", "org.apache.spark.serializer.KryoSerializer")
                .set("spark.kryo.unsafe", "true")
                .set("spark.kryoserializer.buffer.max", "256m")
                .set("spark.shuffle.file.buffer", "1m")
                // Measured doubles hardly compress, and these would shrink to nothing.
                .set("spark.shuffle.compress", "false")
                .set("spark.shuffle.spill.compress", "false")
                .set("spark.broadcast.compress", "false");
    }

    /** Each step is cached and counted, as in Spark's own iterative algorithms. Else all would be fused into one task. */
    @Override
    public double chain(int tasks, int length, double mark) {
        JavaRDD<double[]> last = indices(1).map(i -> Work.filled(length, mark)).cache();
        last.count();
        for (int i = 1; i < tasks; i++) {
            JavaRDD<double[]> next = last.map(Work::plusOne).cache();
            next.count();
            last.unpersist(false);
            last = next;
        }
        double sum = last.map(Work::sum).first();
        last.unpersist(false);
        return sum;
    }

    @Override
    public List<Double> shuffle(int tasks, int length, double mark) {
        return indices(tasks)
                .mapToPair(i -> new Tuple2<>(i % SUMS, Work.filled(length, mark + i)))
                .partitionBy(new HashPartitioner(SUMS))
                .mapValues(Work::sum)
                .reduceByKey(Double::sum)
                .values()
                .collect();
    }

    /** Only the driver can broadcast, so the array goes there first. */
    @Override
    public List<Double> broadcast(int readers, int length, double mark) {
        Broadcast<double[]> shared =
                spark.broadcast(indices(1).map(i -> Work.filled(length, mark)).first());
        List<Double> elements = indices(readers)
                .map(i -> shared.value()[i * (length / readers)])
                .collect();
        shared.destroy(false);
        return elements;
    }

    private long flood(int tasks) {
        long start = System.nanoTime();
        indices(tasks).count();
        return System.nanoTime() - start;
    }

    private long awaitWorkers() {
        long start = System.nanoTime();
        long seen = 0;
        while (seen < Subject.WORKERS) {
            JavaRDD<Long> processes = indices(2 * Subject.WORKERS).map(i -> {
                Work.pause();
                return ProcessHandle.current().pid();
            });
            seen = processes.collect().stream().distinct().count();
        }
        return System.nanoTime() - start;
    }

    /** A partition, and so a task, for each. */
    private JavaRDD<Integer> indices(int count) {
        return spark.parallelize(IntStream.range(0, count).boxed().toList(), count);
    }
}
