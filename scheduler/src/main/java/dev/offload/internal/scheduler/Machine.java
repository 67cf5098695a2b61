package dev.offload.internal.scheduler;

/**
 * What the jobs run on. A slot is one core in a trace, and one rank's place in a real run.
 *
 * @param slotsPerNode jobs are given whole nodes of this size, and only a loan splits one. Where jobs may sit side by
 *     side on a node, as on a single machine, it is 1.
 */
public record Machine(int slots, int slotsPerNode) {
    public Machine {
        if (slots < 1 || slotsPerNode < 1 || slots % slotsPerNode != 0) {
            throw new IllegalArgumentException(slots + " slots are not a whole number of nodes of " + slotsPerNode);
        }
    }

    /** A machine whose slots are given out one by one. */
    public static Machine ofSlots(int slots) {
        return new Machine(slots, 1);
    }

    /** The slots of the fewest nodes that hold this many. */
    public int inWholeNodes(int count) {
        return slotsPerNode == 1 ? count : (count + slotsPerNode - 1) / slotsPerNode * slotsPerNode;
    }

    /** How many of a job's slots make up a share, rounded down: on each node, or in all where a node is one slot. */
    public int shareOf(int held, double share) {
        int divided = slotsPerNode == 1 ? held : slotsPerNode;
        // In binary, 100 * 0.29 falls just short of 29.
        return held / divided * (int) (divided * share + 1e-9);
    }
}
