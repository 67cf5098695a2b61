package dev.offload.internal.runtime.simulation;

import dev.offload.DeviceKind;
import dev.offload.GangSize;
import dev.offload.TaskOptions;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;

/**
 * What one task does. It calls its children, and then works in steps, which for a gang are iterations. It saves
 * between the steps, and shows its vice in one of them.
 *
 * @param badAttempts the vice shows in the attempts up to this number
 * @param savesEvery a gang asks for a checkpoint before each iteration whose number this divides; 0 for never
 * @param wantsSize the size that a gang asks for from half-way on, or 0
 * @param bulk what of it is too large for a record or a message
 * @param erratic whether each attempt makes something else. See {@link Makings}.
 */
record Script(
        int number,
        TaskOptions options,
        int steps,
        long stepNanos,
        Vice vice,
        int badStep,
        int badAttempts,
        int savesEvery,
        int wantsSize,
        Bulk bulk,
        boolean erratic,
        List<Child> children) {

    /** The length of a gang's distributed array. Large gangs have empty parts. */
    static final int CELLS = 5;

    /** Every value is an array that begins with a state, a number of steps, and this: a stamp of {@link Makings}. */
    static final int STAMP = 2;

    static final int SMALL_LONGS = 3;
    static final int BULKY_LONGS = 9_000;
    static final int ARGUMENT_LONGS = 33_000;

    /** Each but the first includes its saves and its result. */
    enum Bulk {
        NONE,
        RESULT,
        /** Its result is a list, of which others may take a part. */
        PARTS,
        /** Its first input is a large argument. */
        ARGUMENT
    }

    enum Vice {
        NONE,
        THROWS,
        /** An error that a new rank might not have. */
        THROWS_LASTING,
        /** It succeeds, but all later attempts on its rank throw a lasting error. */
        SPOILS_ITS_RANK,
        /** The same with a plain exception, as on a node whose disk is full. */
        SICKENS_ITS_RANK,
        KILLS_ITS_RANK,
        LOOPS
    }

    /** What a parent does next, once it has made a call. */
    enum Then {
        GOES_ON,
        JOINS,
        CANCELS
    }

    /** A call that the task makes. If it is chained, it takes the result of the call before it. */
    record Child(Script script, boolean chained, Then then) {}

    static long mix(long state, long value) {
        return new SplittableRandom(state).nextLong() + value;
    }

    /** A gang's results add up to the same at any size. */
    static long valueOf(Object result) {
        return result instanceof List<?> ofMembers
                ? ofMembers.stream().mapToLong(Script::valueOf).sum()
                : ((long[]) result)[0];
    }

    /** Each cell depends on all of the iteration before. */
    static void iterate(long[] cells, long sumOfAll) {
        Arrays.setAll(cells, i -> mix(cells[i], sumOfAll));
    }

    boolean isGang() {
        return options.gang().isPresent();
    }

    GangSize gang() {
        return options.gang().orElseThrow();
    }

    boolean isParent() {
        return !children.isEmpty();
    }

    boolean savesBefore(int iteration) {
        return savesEvery > 0 && iteration % savesEvery == 0;
    }

    int retries() {
        return options.retries().orElseThrow();
    }

    int maxRankDeaths() {
        return options.maxRankDeaths().orElseThrow();
    }

    boolean isRepeatable() {
        return options.repeatable().orElse(true);
    }

    /** A gang goes on from such a checkpoint while that is being written, so the journal does not say where it is. */
    boolean checkpointsToStores() {
        return isGang() && bulk != Bulk.NONE && number % 2 == 1;
    }

    DeviceKind device() {
        return options.device().orElse(DeviceKind.NONE);
    }

    long[] pack(long state, int stepsDone, long stamp) {
        return Arrays.copyOf(new long[] {state, stepsDone, stamp}, bulk == Bulk.NONE ? SMALL_LONGS : BULKY_LONGS);
    }

    /** {@code values} are the results of its inputs, and then the residents that it reads. */
    long start(List<Long> values) {
        return values.stream().reduce((long) number, Script::mix);
    }

    /** What a sequential run gives. */
    long resultOf(List<Long> values) {
        long state = start(values);
        if (isGang()) {
            long[] cells = LongStream.range(state, state + CELLS).toArray();
            for (int step = 0; step < steps; step++) {
                iterate(cells, LongStream.of(cells).sum());
            }
            return LongStream.of(cells).sum();
        }
        long last = 0;
        for (Child child : children) {
            last = child.script.resultOf(child.chained ? List.of(last) : List.of());
            state = child.then == Then.CANCELS ? state : mix(state, last);
        }
        return LongStream.range(0, steps).reduce(state, Script::mix);
    }

    @Override
    public String toString() {
        return "script " + number + " (" + steps + " steps, " + vice
                + (bulk == Bulk.NONE ? "" : ", large " + bulk) + (erratic ? ", erratic" : "")
                + (isRepeatable() ? "" : ", not repeatable")
                + options.gang()
                        .map(size -> ", gang " + size.min() + ".." + size.max())
                        .orElse("")
                + options.device().map(kind -> ", " + kind).orElse("")
                + (isParent() ? ", " + children.size() + " children)" : ")");
    }
}
