package dev.offload.internal.values;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.LongStream;

/** A seeded mix of all that a client does, checked against a map. Readers stay open across spills and frees. */
public final class Workload {
    private record Open(ValueView view, ByteBuffer expected) {}

    private final SplittableRandom random;
    private final ValueStore store;
    private final List<Map.Entry<ValueRef, byte[]>> values = new ArrayList<>();
    private final Deque<Open> open = new ArrayDeque<>();

    private Workload(long seed, ValueStore store) {
        random = new SplittableRandom(seed);
        this.store = store;
    }

    /** Three at once. They leave nothing in the store. */
    public static void run(ValueStore store, int steps) throws Exception {
        ExecutorService threads = Executors.newCachedThreadPool();
        try {
            for (Future<Object> done : threads.invokeAll(LongStream.range(0, 3)
                    .mapToObj(seed -> Executors.callable(() -> new Workload(seed, store).run(steps)))
                    .toList())) {
                done.get();
            }
        } finally {
            threads.shutdown();
        }
    }

    private void run(int steps) {
        for (int step = 0; step < steps; step++) {
            switch (values.isEmpty() ? 0 : random.nextInt(7)) {
                case 0 -> stream();
                case 1 -> allocate();
                case 2, 3 -> read();
                case 4 -> closeOldest();
                default ->
                    store.discard(values.remove(random.nextInt(values.size())).getKey());
            }
        }
        while (!open.isEmpty()) {
            closeOldest();
        }
        values.forEach(value -> store.discard(value.getKey()));
    }

    private byte[] newBytes() {
        int length = random.nextInt(12) * Samples.BLOCK + (random.nextBoolean() ? 0 : random.nextInt(Samples.BLOCK));
        return Samples.bytes(random.nextLong(), length);
    }

    private void stream() {
        byte[] bytes = newBytes();
        try (ValueWriter writer = store.write()) {
            for (int at = 0, count; at < bytes.length; at += count) {
                count = Math.min(bytes.length - at, 1 + random.nextInt(3 * Samples.BLOCK));
                writer.write(bytes, at, count);
            }
            if (random.nextInt(5) > 0) {
                values.add(Map.entry(writer.seal(), bytes));
            }
        }
    }

    private void allocate() {
        byte[] bytes = newBytes();
        int header = Math.min(bytes.length, random.nextInt(9));
        try (ValueBuffer buffer = store.allocate(Arrays.copyOf(bytes, header), bytes.length - header)) {
            Samples.assertSame(Samples.contentOf(buffer.bytes()), new byte[bytes.length - header]);
            buffer.bytes().put(bytes, header, bytes.length - header);
            if (random.nextInt(5) > 0) {
                values.add(Map.entry(buffer.seal(), bytes));
            }
        }
    }

    private void read() {
        Map.Entry<ValueRef, byte[]> value = values.get(random.nextInt(values.size()));
        int from = random.nextInt(value.getValue().length + 1);
        int length = random.nextInt(value.getValue().length - from + 1);
        byte[] expected = Arrays.copyOfRange(value.getValue(), from, from + length);
        Samples.assertSame(Samples.get(store, value.getKey(), from, length, Sources.NONE), expected);
        open.add(new Open(store.view(value.getKey(), from, length, Sources.NONE), ByteBuffer.wrap(expected)));
        if (open.size() > 2) {
            closeOldest();
        }
    }

    private void closeOldest() {
        Open oldest = open.poll();
        if (oldest != null) {
            Samples.assertSame(Samples.contentOf(oldest.view.bytes()), Samples.contentOf(oldest.expected));
            oldest.view.close();
        }
    }
}
