package dev.offload.internal.values.view;

import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** A buffer at addresses of its own. */
public final class RevocableMapping {
    private final ByteBuffer bytes;
    private @Nullable Runnable revocation;

    RevocableMapping(ByteBuffer bytes, Runnable revocation) {
        this.bytes = bytes.order(ByteOrder.LITTLE_ENDIAN);
        this.revocation = revocation;
    }

    public ByteBuffer bytes() {
        return bytes;
    }

    /** A writable buffer at the same addresses, which this mapping does not keep reachable. */
    public ByteBuffer alias() {
        ByteBuffer alias = Libc.bufferAt(Libc.addressOf(bytes), bytes.capacity());
        AddressRanges.keepWhileReachable(alias, bytes);
        return alias.order(ByteOrder.LITTLE_ENDIAN);
    }

    /** From its return on, any access raises SIGBUS, which the JVM turns into an {@link InternalError}. */
    public void revoke() {
        if (revocation != null) {
            try {
                revocation.run();
                revocation = null;
            } finally {
                // Or the addresses could be another's by the time that they are mapped over.
                Reference.reachabilityFence(bytes);
            }
        }
    }
}
