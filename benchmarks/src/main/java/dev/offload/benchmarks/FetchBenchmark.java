package dev.offload.benchmarks;

import dev.offload.Input;
import dev.offload.Offload;
import dev.offload.OffloadRuntime;
import dev.offload.Task;
import dev.offload.TaskContext;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/**
 * Compares a result's way from one node to another with a bare socket between them. The host and the two ranks each need
 * a node of their own, and all need the same working folder.
 */
public final class FetchBenchmark {
    private static final int BYTES = 128 << 20;
    private static final int LENGTH = BYTES / Double.BYTES;
    private static final int WARM_UP_PAIRS = 5;
    private static final int PAIRS = 11;
    private static final long POLL_NANOS = 1_000_000;
    /** Behind a younger task, the reader would first wait for the rank that has the array. */
    private static final long LONG_TASK_NANOS = 300_000_000;

    private static final Path NOTE = Path.of("note").toAbsolutePath();

    private final FetchBenchmarkTasks tasks;
    private final BufferLoadsTasks buffers;
    private final List<Double> percentOnHostLink = new ArrayList<>();
    private double mark;

    private FetchBenchmark(OffloadRuntime runtime) {
        tasks = FetchBenchmarkTasks.on(runtime);
        buffers = BufferLoadsTasks.on(runtime);
    }

    public static void main(String[] args) {
        try (OffloadRuntime runtime = OffloadRuntime.builder().ranks(2).start()) {
            FetchBenchmark benchmark = new FetchBenchmark(runtime);
            Pairs pairs = Pairs.measure(WARM_UP_PAIRS, PAIRS, benchmark::socketRate, benchmark::fetchRate);
            Table.printHeader();
            pairs.printBaseline("128 MiB through a bare socket, GB/s", "%.2f");
            pairs.printSubject("A result of 128 MiB to a task on the other node, GB/s", "%.2f");
            pairs.printComparison("The second as a share of the first", "%.2f", (bare, fetched) -> fetched / bare);
            Table.print(
                    "Bytes on the host's link, in % of the result's",
                    "%.3f",
                    benchmark.percentOnHostLink.stream()
                            .skip(WARM_UP_PAIRS)
                            .mapToDouble(Double::doubleValue)
                            .toArray());
        }
    }

    /** Keeps other tasks off its rank until it is cancelled. */
    @Offload
    static void occupy(Path note) throws IOException, InterruptedException {
        leave(note, "");
        Thread.sleep(Long.MAX_VALUE);
    }

    /** Sends to the one who connects, once that has asked with a byte. */
    @Offload
    static void send(TaskContext context, Path note) throws IOException {
        ByteBuffer bytes = bufferOf(context);
        InetAddress node = InetAddress.getLocalHost();
        try (ServerSocketChannel server = ServerSocketChannel.open().bind(new InetSocketAddress(node, 0))) {
            leave(note, node.getHostAddress() + " " + server.socket().getLocalPort());
            try (SocketChannel socket = server.accept()) {
                socket.read(ByteBuffer.allocate(1));
                while (bytes.hasRemaining()) {
                    socket.write(bytes);
                }
            }
        }
    }

    /** Returns nanoseconds. */
    @Offload
    static long receive(TaskContext context, String sender, int port) throws IOException {
        if (InetAddress.getLocalHost().getHostAddress().equals(sender)) {
            throw new IllegalStateException("both ranks are on " + sender);
        }
        ByteBuffer bytes = bufferOf(context);
        try (SocketChannel socket = SocketChannel.open(new InetSocketAddress(InetAddress.getByName(sender), port))) {
            long start = System.nanoTime();
            socket.write(ByteBuffer.allocate(1));
            while (bytes.hasRemaining()) {
                if (socket.read(bytes) < 0) {
                    throw new EOFException("the sender stopped after " + bytes.position() + " bytes");
                }
            }
            return System.nanoTime() - start;
        }
    }

    private static ByteBuffer bufferOf(TaskContext context) {
        return context.local(FetchBenchmark.class, () -> ByteBuffer.allocateDirect(BYTES))
                .clear();
    }

    private double socketRate() {
        Task<Void> sender = tasks.send(NOTE);
        String[] address = awaitNote(sender).split(" ", -1);
        long nanos = tasks.receive(address[0], Integer.parseInt(address[1])).join();
        sender.join();
        return BYTES / (double) nanos;
    }

    /** One rank is occupied while the array is made, and the other while it is read. */
    private double fetchRate() {
        long linkBefore = linkBytes();
        Task<Void> onReader = tasks.occupy(NOTE);
        awaitNote(onReader);
        Task<double[]> array = buffers.filled(LENGTH, ++mark);
        // A task that took it could have it fetched early, and a join would bring it to the host.
        while (!array.isDone()) {
            LockSupport.parkNanos(POLL_NANOS);
        }
        Task<Void> onMaker = tasks.occupy(NOTE);
        awaitNote(onMaker);
        onReader.cancel(true);
        for (long end = System.nanoTime() + LONG_TASK_NANOS; System.nanoTime() < end; ) {
            LockSupport.parkNanos(POLL_NANOS);
        }
        long readerLinkBefore = tasks.linkBytes().join();
        long start = System.nanoTime();
        readLast(array);
        double rate = BYTES / (double) (System.nanoTime() - start);
        long crossed = tasks.linkBytes().join() - readerLinkBefore;
        if (crossed < BYTES) {
            throw new IllegalStateException("only " + crossed + " bytes reached the reader's node in that time");
        }
        onMaker.cancel(true);
        percentOnHostLink.add(100.0 * (double) (linkBytes() - linkBefore) / BYTES);
        return rate;
    }

    private void readLast(Task<double[]> array) {
        double last = buffers.element(array, Input.of(LENGTH - 1)).join();
        if (last != mark) {
            throw new IllegalStateException("the rank saw " + last + ", not " + mark);
        }
    }

    private static void leave(Path note, String text) throws IOException {
        Files.move(Files.writeString(note.resolveSibling("draft"), text), note);
    }

    private static String awaitNote(Task<Void> writer) {
        while (!Files.exists(NOTE)) {
            if (writer.isDone()) {
                writer.join();
            }
            LockSupport.parkNanos(POLL_NANOS);
        }
        try {
            String text = Files.readString(NOTE);
            Files.delete(NOTE);
            return text;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Received and sent by this node, but for loopback. */
    @Offload
    static long linkBytes() {
        try {
            return Files.readAllLines(Path.of("/proc/self/net/dev")).stream()
                    .skip(2)
                    .map(line -> line.strip().split("[: ]+", -1))
                    .filter(columns -> !columns[0].equals("lo"))
                    .mapToLong(columns -> Long.parseLong(columns[1]) + Long.parseLong(columns[9]))
                    .sum();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
