package dev.offload.internal.values;

/**
 * This node's store, for a rank or the host's callers. Any thread may use it, and what it returns is for one thread at
 * a time. Its calls may block for a spill or a fetch, keep an interrupt for later, and throw {@link ValueException}.
 */
public interface ValueStore extends AutoCloseable {
    StoreAddress address();

    ValueWriter write();

    /** Begins a value that is the header and then so many zeros, to be overwritten in place. */
    ValueBuffer allocate(byte[] header, int bytes);

    /** If the store lacks the value, it gets this range alone, and does not become a holder unless that is all. */
    ValueReader read(ValueRef value, long offset, long length, Sources sources);

    default ValueReader read(ValueRef value, Sources sources) {
        return read(value, 0, value.length(), sources);
    }

    /** As {@link #read}, but in place. */
    ValueView view(ValueRef value, long offset, int length, Sources sources);

    /** Frees a value that was sealed here, and of which the host will not be told. */
    void discard(ValueRef value);

    /** Takes effect once all that it returned is closed. Sealed values stay. */
    @Override
    void close();
}
