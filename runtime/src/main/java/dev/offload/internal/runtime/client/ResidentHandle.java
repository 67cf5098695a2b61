package dev.offload.internal.runtime.client;

import dev.offload.Resident;
import dev.offload.internal.runtime.submission.ResidentVersion;
import org.jspecify.annotations.Nullable;

/** A resident, as the program holds it. Its owner's lock guards it. */
public final class ResidentHandle<T> implements Resident<T> {
    final ResidentCalls owner;
    /** Null once it is closed. */
    @Nullable
    public ResidentVersion current;

    public ResidentHandle(ResidentCalls owner, ResidentVersion first) {
        this.owner = owner;
        current = first;
    }

    @Override
    @SuppressWarnings("unchecked") // It was made from a T, and tasks change it only in place.
    public T read() {
        return (T) owner.read(this);
    }

    @Override
    public void close() {
        owner.close(this);
    }
}
