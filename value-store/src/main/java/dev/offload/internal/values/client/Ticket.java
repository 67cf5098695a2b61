package dev.offload.internal.values.client;

import dev.offload.internal.values.Sources;
import dev.offload.internal.values.ValueRef;
import dev.offload.internal.values.blocks.BlockRange;
import dev.offload.internal.values.blocks.BlockSupply;
import dev.offload.internal.values.blocks.Extent;
import dev.offload.internal.values.core.StoreCalls;
import java.util.List;

/** One use of the store, from its first call to its release. While there is any, the client stays connected. */
final class Ticket implements BlockSupply {
    private final StoreCalls calls;
    private final Runnable requireConnected;
    private final Runnable onEnd;
    private long number = StoreCalls.NEW;
    private boolean ended;

    /** {@code requireConnected} throws once the client is closed. */
    Ticket(StoreCalls calls, Runnable requireConnected, Runnable onEnd) {
        this.calls = calls;
        this.requireConnected = requireConnected;
        this.onEnd = onEnd;
    }

    @Override
    public List<Extent> extend(int keep, int more, boolean onDisk) {
        return take(calls.extend(number, keep, more, onDisk));
    }

    List<Extent> open(ValueRef value, BlockRange range, Sources sources) {
        return take(calls.open(value, range, sources));
    }

    ValueRef seal(long length, int[] crcs) {
        // A closed client counts as dead, and nobody would free what it sealed after that.
        requireConnected.run();
        ValueRef value = calls.seal(number, length, crcs);
        number = StoreCalls.NEW;
        return value;
    }

    /** Its blocks may be another value's by now. */
    void checkOpen() {
        if (ended) {
            throw new IllegalStateException("it is closed");
        }
    }

    void end() {
        if (!ended) {
            ended = true;
            if (number != StoreCalls.NEW) {
                calls.release(number);
            }
            onEnd.run();
        }
    }

    private List<Extent> take(StoreCalls.Grant grant) {
        number = grant.ticket();
        return grant.extents();
    }
}
