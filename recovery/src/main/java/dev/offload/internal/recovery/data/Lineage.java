package dev.offload.internal.recovery.data;

import java.util.List;

/** A finished task that can run again, and the values that it would need. Its outputs share it. */
final class Lineage {
    final long task;
    final List<Value> outputs;

    /** Empty once it is forgotten, so that the values which still list it keep nothing alive. */
    List<Value> inputs;

    /** One for each output that may have to be made again, and one while the task runs again. */
    int holds;

    boolean remaking;

    /** It holds its inputs until the host has submitted the task again. */
    boolean holdsInputs;

    /** The outputs whose checksums its latest remake was to report. */
    List<Value> compared = List.of();

    Lineage(long task, List<Value> inputs, List<Value> outputs) {
        this.task = task;
        this.inputs = inputs;
        this.outputs = outputs;
    }

    boolean isForgotten() {
        return holds == 0;
    }
}
