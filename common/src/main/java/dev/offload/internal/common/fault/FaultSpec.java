package dev.offload.internal.common.fault;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * One fault of a plan: what happens, and when. Numbers are 0 where there is no condition.
 *
 * @param text as it was written
 * @param lasting null for good
 * @param times how often it fires at most
 */
public record FaultSpec(
        String text,
        FaultAction action,
        @Nullable Duration lasting,
        @Nullable String node,
        @Nullable FaultPoint point,
        @Nullable String method,
        long call,
        long attempt,
        long spawn,
        @Nullable Duration after,
        @Nullable Duration every,
        long seed,
        long times) {
    public static final long UNLIMITED = Long.MAX_VALUE;

    /** Throws an IllegalArgumentException that points at the wrong word. */
    public static FaultSpec parse(String text) {
        return new FaultParser(text).parse();
    }

    public boolean isTimed() {
        return after != null || every != null;
    }

    /** How often it must fire for the plan to count as carried out. */
    public long timesRequired() {
        return times == UNLIMITED ? 1 : times;
    }

    @Override
    public String toString() {
        return text;
    }
}
