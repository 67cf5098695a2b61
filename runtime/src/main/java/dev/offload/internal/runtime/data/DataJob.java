package dev.offload.internal.runtime.data;

import java.util.function.Supplier;

/** Work for a {@link DataThread}. Nothing outside this package can make one or run one. */
public final class DataJob<T> {
    private final Supplier<T> work;

    DataJob(Supplier<T> work) {
        this.work = work;
    }

    static DataJob<Boolean> of(Runnable work) {
        return new DataJob<>(() -> {
            work.run();
            return true;
        });
    }

    T run() {
        return work.get();
    }
}
