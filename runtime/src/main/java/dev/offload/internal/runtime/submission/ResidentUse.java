package dev.offload.internal.runtime.submission;

import dev.offload.internal.recovery.Use;
import dev.offload.internal.runtime.call.CallOptions;
import dev.offload.spi.ResidentArgument.View;
import org.jspecify.annotations.Nullable;

/**
 * What one call does with one resident, however many of its parameters take it.
 *
 * @param to the version that it writes; null until the call has its id
 */
public record ResidentUse(
        ResidentVersion from,
        View view,
        boolean reads,
        boolean writes,
        @Nullable ResidentVersion to) {
    ResidentUse withOutputOf(Call call, int index) {
        return writes ? new ResidentUse(from, view, reads, true, from.next(call, index)) : this;
    }

    public Use forCoordinator(CallOptions options) {
        Use.Access access = view == View.MAPPED || options.gang() != null ? Use.Access.STORED : Use.Access.LIVE;
        return new Use(from.id(), to == null ? Use.NOTHING : to.id(), reads ? access : Use.Access.NONE);
    }
}
