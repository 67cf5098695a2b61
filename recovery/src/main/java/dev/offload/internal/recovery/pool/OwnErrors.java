package dev.offload.internal.recovery.pool;

import dev.offload.internal.recovery.state.RunClock;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The lasting errors that new ranks have not cured. They are the tasks' own, and not worth a spawn each. */
final class OwnErrors {
    static final int PROOFS = 3;

    /** Then one more new rank is tried, because the cause may have passed. */
    static final long TRUST_NANOS = 10_000_000_000L;

    private record Evidence(int proofs, long lastAtNanos) {}

    private final Map<String, Evidence> bySignature = new HashMap<>();
    private final RunClock clock;

    OwnErrors(RunClock clock) {
        this.clock = clock;
    }

    boolean contains(@Nullable String signature) {
        Evidence evidence = bySignature.get(signature);
        return evidence != null && evidence.proofs >= PROOFS && clock.nowNanos() - evidence.lastAtNanos < TRUST_NANOS;
    }

    void onNotCured(@Nullable String signature) {
        if (signature != null) {
            Evidence before = bySignature.get(signature);
            bySignature.put(signature, new Evidence(before == null ? 1 : before.proofs + 1, clock.nowNanos()));
        }
    }

    void onCured(@Nullable String signature) {
        bySignature.remove(signature);
    }
}
