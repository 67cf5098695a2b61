package dev.offload.spi;

import dev.offload.TaskOptions;

/** Describes one {@code @Offload} method. A stub holds one instance for each. */
public final class TaskMethod {
    private final Class<? extends TaskInvoker> invoker;
    private final int index;
    private final String name;
    private final String signature;
    private final int version;
    private final TaskOptions options;

    /** See the accessors. */
    public TaskMethod(
            Class<? extends TaskInvoker> invoker,
            int index,
            String name,
            String signature,
            int version,
            TaskOptions options) {
        this.invoker = invoker;
        this.index = index;
        this.name = name;
        this.signature = signature;
        this.version = version;
        this.options = options;
    }

    /** The class that calls the method on a rank. */
    public Class<? extends TaskInvoker> invoker() {
        return invoker;
    }

    /** Which of the invoker's methods this is. */
    public int index() {
        return index;
    }

    /** The name in messages, such as {@code Survey.image}. */
    public String name() {
        return name;
    }

    /** The name in the journal, such as {@code geo.Survey.image(int,double[])}: erased, and without the context. */
    public String signature() {
        return signature;
    }

    /** The annotation's version. */
    public int version() {
        return version;
    }

    /** The annotation's other values, defaults included. */
    public TaskOptions options() {
        return options;
    }
}
