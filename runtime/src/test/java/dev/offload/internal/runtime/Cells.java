package dev.offload.internal.runtime;

import dev.offload.In;
import dev.offload.InOut;
import dev.offload.Offload;
import dev.offload.Out;
import dev.offload.TaskContext;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.Serializable;
import java.nio.DoubleBuffer;
import java.util.Arrays;
import java.util.List;

/** Tasks on residents. */
final class Cells {
    private Cells() {}

    /** Notes each time that it is deserialized, which is each time that it has travelled. */
    static final class Traveller implements Serializable {
        int value;

        private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
            in.defaultReadObject();
            Probe.note("arrived");
        }
    }

    @Offload
    static int add(TaskContext context, @InOut double[] cells, double amount) {
        Probe.note("add " + amount);
        Arrays.setAll(cells, i -> cells[i] + amount);
        return context.rank();
    }

    /** Unlike {@link #add}, it may be rebuilt on another rank. */
    @Offload
    static void increase(@InOut double[] cells, double amount) {
        Probe.note("add " + amount);
        Arrays.setAll(cells, i -> cells[i] + amount);
    }

    @Offload
    static double fill(@Out double[] cells, double value) {
        double found = cells[0];
        Arrays.fill(cells, value);
        return found;
    }

    @Offload
    static void addTo(@In double[] source, @InOut double[] target) {
        Arrays.setAll(target, i -> target[i] + source[i]);
    }

    @Offload
    static double first(@In double[] cells) {
        Probe.note("first");
        return cells[0];
    }

    @Offload
    static double firstAfter(@In double[] cells, String gate) throws InterruptedException {
        Probe.stopAt(gate);
        return cells[0];
    }

    @Offload
    static void addAfter(@InOut double[] cells, String gate) throws InterruptedException {
        cells[0]++;
        Probe.stopAt(gate);
    }

    @Offload
    static void spoil(TaskContext context, @InOut double[] cells, int failures) {
        cells[0] += 100;
        if (context.attempt() <= failures) {
            throw new IllegalStateException("half done");
        }
        cells[1] += 100;
    }

    @Offload
    static void addOnce(TaskContext context, @InOut double[] cells) {
        if (context.attempt() > 1) {
            throw new IllegalStateException("not again");
        }
        cells[0]++;
    }

    @Offload(retries = 1)
    static void countToTen(TaskContext context, @InOut double[] cells) {
        for (int step = context.lastSave(Integer.class).orElse(0); step < 10; step++) {
            cells[0]++;
            if (step == 6 && context.attempt() == 1) {
                throw new IllegalStateException("after some saves");
            }
            context.save(step + 1);
        }
    }

    @Offload
    static void scribble(@In double[] cells) {
        overwrite(cells);
    }

    /** Out of the compiler's sight. */
    static void overwrite(double[] cells) {
        cells[0] = -1;
    }

    @Offload
    static void append(@InOut List<Object> list, String text) {
        list.add(text.equals("a thread") ? Thread.currentThread() : text);
    }

    @Offload
    static int visit(TaskContext context, @In Traveller traveller, String gate) throws InterruptedException {
        Probe.stopAt(gate);
        return context.rank();
    }

    @Offload
    static String mapped(@In DoubleBuffer cells) {
        return cells.isDirect() + " " + cells.isReadOnly() + " " + cells.capacity() + " "
                + cells.get(cells.capacity() - 1);
    }

    @Offload
    static String node(TaskContext context) {
        return context.node();
    }

    @Offload
    static int rankAfter(TaskContext context, String gate) throws InterruptedException {
        Probe.stopAt(gate);
        return context.rank();
    }
}
