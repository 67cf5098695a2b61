package dev.offload.internal.runtime;

import dev.offload.Gang;
import dev.offload.In;
import dev.offload.InOut;
import dev.offload.Input;
import dev.offload.Offload;
import dev.offload.TaskContext;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Tasks that take inputs of every kind, and buffers. */
final class Views {
    private Views() {}

    @Offload
    static DoubleBuffer twice(TaskContext context, @In DoubleBuffer field) {
        Probe.note("read-only " + field.isReadOnly());
        DoubleBuffer next = context.allocate(DoubleBuffer.class, field.limit());
        while (field.hasRemaining()) {
            next.put(2 * field.get());
        }
        return next;
    }

    @Offload
    static double total(@In double[] model, @In List<DoubleBuffer> batches) {
        return model[0]
                + batches.stream()
                        .filter(DoubleBuffer::isReadOnly)
                        .mapToDouble(batch -> batch.get(0))
                        .sum();
    }

    @Offload
    static IntBuffer ownBuffers(IntBuffer ints, ShortBuffer shorts, List<List<FloatBuffer>> floats) {
        return ints.put(0, shorts.get(0) + (int) floats.get(0).get(0).get(0)).limit(2);
    }

    @Offload
    static ByteBuffer bytes(@In ByteBuffer view, ByteBuffer value) {
        return value.put((byte) view.getShort(0));
    }

    @Offload
    static List<LongBuffer> buckets(TaskContext context, int count, int length) {
        List<LongBuffer> buckets = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            buckets.add(context.allocate(LongBuffer.class, length).put(0, i));
        }
        return buckets;
    }

    @Offload
    static void allocateText(TaskContext context) {
        context.allocate(CharBuffer.class, 1);
    }

    @Offload
    static <T> T same(T value) {
        return value;
    }

    @Offload
    static double bump(double[] own) {
        return ++own[0];
    }

    @Offload
    static double bumpAll(List<double[]> own, @InOut double[] total) {
        own.forEach(each -> total[0] += ++each[0]);
        return total[0];
    }

    @Offload
    static double bumpBeside(@In DoubleBuffer view, double[] own) {
        return ++own[0] + view.get(0);
    }

    @Offload(retries = 1)
    static double addTwice(TaskContext context, @InOut double[] cells, double[] before) {
        cells[0] += before[0];
        context.save(1);
        if (context.attempt() == 1) {
            throw new IllegalStateException("after a save");
        }
        return cells[0];
    }

    @Offload
    @Gang(2)
    static DoubleBuffer scaled(@In DoubleBuffer part, @In double[] factor, List<double[]> offsets) {
        return DoubleBuffer.wrap(new double[] {part.get(0) * factor[0] + offsets.get(0)[0]});
    }

    @Offload
    static String parent(TaskContext context) {
        ViewsTasks tasks = ViewsTasks.on(context);
        return Arrays.toString(
                        tasks.twice(tasks.twice(Input.of(new double[] {1}))).join())
                + tasks.same(Input.part(tasks.buckets(3, 1), 2)).join()[0];
    }
}
