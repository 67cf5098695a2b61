package dev.offload;

/**
 * One rank's part in a {@link Gang} task. A task that registers its arrays and marks its iterations is checkpointed now
 * and then, starts again from there after a loss, and can be resized. Only Offload implements this interface.
 *
 * <pre>{@code
 * GangMember gang = context.gang();
 * double[] x = new double[Distribution.block().count(n, gang.index(), gang.size())];
 * gang.register("x", x, Distribution.block(), n);
 * for (int i = gang.firstIteration(); i < iterations; i++) {
 *     gang.beginIteration(i);
 *     ...
 * }
 * }</pre>
 */
public interface GangMember {
    /** This member's number, from 0. It is its rank in the gang's communicator. */
    int index();

    /** The number of members. */
    int size();

    /**
     * Makes this member's part of an array a part of the checkpoints. If the task is going on from one, the part is
     * filled from it, whatever size the gang had then. Registering a name again only changes which array is meant; for two
     * arrays that change places, use {@link #registerPair}. Members that share an element must have the same value for it.
     *
     * @param part a primitive array, with the elements that the distribution gives this member
     * @param length the length of the whole array
     * @return the part
     * @throws IllegalArgumentException if the part has another length, or the checkpoint has no such array
     */
    <A> A register(String name, A part, Distribution distribution, int length);

    /**
     * Registers two arrays that change places. The second is saved under the name with {@code .next} added.
     *
     * @throws IllegalArgumentException as {@link #register} does, or if the two are one array
     */
    default <A> ArrayPair<A> registerPair(String name, A current, A next, Distribution distribution, int length) {
        if (current.equals(next)) {
            throw new IllegalArgumentException("the pair '" + name + "' needs two arrays, but was given one twice");
        }
        String nextName = name + ".next";
        return new ArrayPair<>(current, next, (first, second) -> {
            register(name, first, distribution, length);
            register(nextName, second, distribution, length);
        });
    }

    /** The iteration at which the checkpoint was taken, or 0. */
    int firstIteration();

    /**
     * To be called by all members at the top of each iteration, with no message in flight. It costs next to nothing,
     * unless a checkpoint is due. If the gang is resized it does not return: a new gang calls the task from the top.
     */
    void beginIteration(int iteration);

    /** Has the next {@link #beginIteration} take a checkpoint. All members must ask in the same iteration. */
    void requestCheckpoint();

    /**
     * Has the next {@link #beginIteration} resize the gang, and keeps it at that size as far as the run has the ranks.
     * All members must ask for the same in the same iteration. Asking for the same again does nothing.
     *
     * @throws IllegalArgumentException if the size is outside the gang's limits
     */
    void requestSize(int size);
}
