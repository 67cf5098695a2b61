package dev.offload.internal.runtime.rank;

import dev.offload.internal.runtime.codec.Codec;
import dev.offload.internal.runtime.codec.bytes.PayloadSource;
import dev.offload.internal.runtime.rank.control.TaskStream;
import org.jspecify.annotations.Nullable;

/** Gives the results of an attempt's inputs, in order, each as an object of the attempt's own. */
final class InputResults {
    private final TaskStream tasks;
    private final Codec codec;

    InputResults(TaskStream tasks, Codec codec) {
        this.tasks = tasks;
        this.codec = codec;
    }

    @Nullable
    Object next() {
        return codec.decode(tasks.nextPart());
    }

    /** One element of the next. */
    @Nullable
    Object partOfNext(int element) {
        return codec.decodePart(new PayloadSource(tasks.nextPayload()), element);
    }
}
