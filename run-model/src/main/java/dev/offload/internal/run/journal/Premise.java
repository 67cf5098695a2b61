package dev.offload.internal.run.journal;

/** Something outside the calls' arguments on which a run's results may rest. */
public record Premise(Kind kind, String name) {
    /** A stored format: add kinds only at the end. */
    public enum Kind {
        /** A {@code -D} flag of the host or the ranks. */
        FLAG,
        RANK_ENV,
        /** The time zone, the locale, the charset, or the setting {@code seed}. */
        DEFAULT,
        /** An environment variable that a task's code names. */
        VARIABLE,
        /** The same for a system property. */
        PROPERTY,
        /** The same for a resource. */
        RESOURCE,
        /** Those of {@code main}. */
        ARGUMENTS,
        /** A file that {@code main}'s arguments name, or that a task was given. */
        FILE;

        /** Without a checkpoint, a change shows in the calls that {@code main} makes again. */
        public boolean mattersOnlyBehindCheckpoint() {
            return this == ARGUMENTS || this == FILE;
        }
    }

    @Override
    public String toString() {
        return switch (kind) {
            case FLAG -> "-D" + name;
            case RANK_ENV -> "the rank-env " + name;
            case DEFAULT -> "the " + name;
            case VARIABLE -> "the variable " + name;
            case PROPERTY -> "the property " + name;
            case RESOURCE -> "the resource " + name;
            case ARGUMENTS -> "the arguments of main";
            case FILE -> "the file " + name;
        };
    }
}
