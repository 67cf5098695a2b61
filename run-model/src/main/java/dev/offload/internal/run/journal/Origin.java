package dev.offload.internal.run.journal;

/**
 * How a run began. It never changes, because its seeds rest on it.
 *
 * @param format the journal's format then
 * @param runtime which of its program's runtimes it was, from 1
 */
public record Origin(int format, int runtime) {
    public static final int FORMAT = 2;
    static final Origin FORMAT_ONE = new Origin(1, 1);

    public boolean isFormatOne() {
        return format == 1;
    }
}
