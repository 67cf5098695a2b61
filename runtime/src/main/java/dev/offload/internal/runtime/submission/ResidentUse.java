package dev.offload.internal.runtime.submission;

import static java.util.Objects.requireNonNull;

import dev.offload.internal.recovery.Use;
import dev.offload.internal.runtime.client.ResidentHandle;
import dev.offload.spi.ResidentArgument;
import dev.offload.spi.ResidentArgument.Access;
import dev.offload.spi.ResidentArgument.View;
import org.jspecify.annotations.Nullable;

/** What one call does with one resident, however many of its parameters take it. */
public final class ResidentUse {
    public final ResidentHandle<?> handle;
    public final ResidentVersion from;
    public final View view;
    public boolean reads;
    public boolean writes;
    /** Set once the call has its id. */
    @Nullable
    public ResidentVersion to;

    public ResidentUse(ResidentHandle<?> handle, ResidentVersion from, View view) {
        this.handle = handle;
        this.from = from;
        this.view = view;
        if (view == View.MAPPED && requireNonNull(from.array).bytes() > Integer.MAX_VALUE) {
            throw new IllegalArgumentException("a resident of " + from.array.bytes()
                    + " bytes cannot be mapped: a buffer holds less than 2 GiB. Split it, or take it as an array.");
        }
    }

    void add(ResidentArgument argument) {
        if (argument.view() != view) {
            throw new IllegalArgumentException("a call cannot take one resident as two different types");
        }
        reads |= argument.access() != Access.OUT || from.array == null;
        writes |= argument.access() != Access.IN;
    }

    public Use forCoordinator() {
        return new Use(from.id, to == null ? Use.NOTHING : to.id, reads, view == View.MAPPED);
    }
}
