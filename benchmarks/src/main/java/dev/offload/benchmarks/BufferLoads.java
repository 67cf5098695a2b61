package dev.offload.benchmarks;

import dev.offload.In;
import dev.offload.Offload;
import dev.offload.TaskContext;
import java.nio.DoubleBuffer;
import java.util.List;

/** The twins of {@link ArrayLoads} that read and write in place. */
final class BufferLoads {
    private BufferLoads() {}

    @Offload
    static DoubleBuffer filled(TaskContext context, int length, double mark) {
        DoubleBuffer values = context.allocate(DoubleBuffer.class, length);
        for (int i = 0; i < length; i++) {
            values.put(i, mark);
        }
        return values;
    }

    @Offload
    static DoubleBuffer plusOne(TaskContext context, @In DoubleBuffer values) {
        DoubleBuffer next = context.allocate(DoubleBuffer.class, values.limit());
        for (int i = 0; i < values.limit(); i++) {
            next.put(i, values.get(i) + 1);
        }
        return next;
    }

    @Offload
    static double sum(@In List<DoubleBuffer> arrays) {
        return arrays.stream().mapToDouble(BufferLoads::sumOf).sum();
    }

    @Offload
    static double element(@In DoubleBuffer values, int index) {
        return values.get(index);
    }

    private static double sumOf(DoubleBuffer values) {
        double sum = 0;
        for (int i = 0; i < values.limit(); i++) {
            sum += values.get(i);
        }
        return sum;
    }
}
