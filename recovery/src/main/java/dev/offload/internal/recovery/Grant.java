package dev.offload.internal.recovery;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an attempt with {@link Needs} is given.
 *
 * @param slot the rank's place among those of its node, which picks its device
 * @param sources one for each use
 * @param place null unless the rank is a member of a gang
 */
public record Grant(
        int slot, List<Source> sources, @Nullable Place place) {
    /** Where a rank finds the version that a task starts from. */
    public enum Source {
        /** The task needs no copy of it. */
        NONE,
        /** It travels with the task. */
        HOST,
        /** The rank has it, and keeps it as it is. */
        RANK,
        /** The rank has it, and nothing else needs it: the task changes it in place. */
        RANK_IN_PLACE
    }

    /**
     * A member's place in its gang.
     *
     * @param askedSize the size that the task has last asked for, or 0
     */
    public record Place(int member, int size, int askedSize) {}
}
