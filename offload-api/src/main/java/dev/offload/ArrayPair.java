package dev.offload;

import java.util.function.BiConsumer;

/**
 * Two arrays of a gang's member that change places, as in a solver that computes each step from the last. A checkpoint
 * has both, each in the place that it then had. {@link GangMember#registerPair} makes one.
 *
 * <pre>{@code
 * ArrayPair<double[]> u = gang.registerPair("u", new double[count], new double[count], Distribution.block(), n);
 * for (int i = gang.firstIteration(); i < iterations; i++) {
 *     gang.beginIteration(i);
 *     step(u.current(), u.next());
 *     u.swap();
 * }
 * return u.current();
 * }</pre>
 *
 * @param <A> a primitive array
 */
public final class ArrayPair<A> {
    private final BiConsumer<A, A> register;
    private A current;
    private A next;

    ArrayPair(A current, A next, BiConsumer<A, A> register) {
        this.current = current;
        this.next = next;
        this.register = register;
        register.accept(current, next);
    }

    /** The array that has the last step. Ask again after each {@link #swap}. */
    public A current() {
        return current;
    }

    /** The array that is to get the next step. Ask again after each {@link #swap}. */
    public A next() {
        return next;
    }

    /** Has the two change places. It copies nothing. */
    public void swap() {
        A last = current;
        current = next;
        next = last;
        register.accept(current, next);
    }
}
