package dev.offload.internal.run.model;

import java.util.Locale;

/**
 * Something that happened to a host or its ranks.
 *
 * @param rank {@link #NO_RANK} for an event of the whole host
 * @param toRank where a migration goes
 */
public record RunEvent(Kind kind, long nanos, int rank, int toRank, String text) {
    public static final int NO_RANK = -1;

    public enum Kind {
        START,
        RESTART,
        CHECKPOINT,
        LOSS,
        RESIZE,
        MIGRATION,
        FINISH;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }
}
