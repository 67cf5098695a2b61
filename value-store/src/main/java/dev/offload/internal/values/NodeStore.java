package dev.offload.internal.values;

/** One rank's or host's way to its node's store. Any thread may use it. */
public interface NodeStore extends AutoCloseable {
    /** Ask anew for each piece of work. That is cheap, and starts a store if there is none, or none any more. */
    ValueStore get();

    @Override
    void close();
}
