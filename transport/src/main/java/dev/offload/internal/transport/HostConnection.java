package dev.offload.internal.transport;

import dev.offload.internal.common.fault.FaultPoint;
import dev.offload.internal.transport.link.Link;
import dev.offload.internal.transport.link.LinkPump;
import java.util.function.Consumer;

/** A rank's side of its connection to the host. */
public interface HostConnection {
    /** Blocks the task thread until the link is made, and tells {@code points} of each step on the way. */
    Link open(int rankNumber, Consumer<FaultPoint> points);

    /** Once it is open. */
    LinkPump pump();

    /** Once it is open. */
    MpiLender lender();

    /** For any thread: the host has sent something. */
    void wake();
}
