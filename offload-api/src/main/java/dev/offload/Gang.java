package dev.offload;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Makes an {@link Offload} task a parallel program: it runs on several ranks at once, its members, and the stub returns
 * the result of each. Under {@code mpiexec}, {@code context.require(Intracomm.class)} is their own communicator.
 *
 * <pre>{@code
 * @Offload
 * @Gang(4)
 * static double dot(TaskContext context, double[] x, double[] y) throws MPIException {
 *     double[] sum = {localDot(x, y)};
 *     context.require(Intracomm.class).allReduce(sum, 1, MPI.DOUBLE, MPI.SUM);
 *     return sum[0];
 * }
 * }</pre>
 *
 * <p>When a member dies, hangs or throws, or the task is cancelled, the others are halted. With {@link #min} or {@link
 * #max} the gang is malleable: see {@link GangMember}.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.METHOD)
public @interface Gang {
    /** The number of members; for a malleable gang, the preferred one. {@link TaskOptions#withGang} overrides it. */
    int value() default 1;

    /** The fewest members. By default, the preferred number. */
    int min() default 0;

    /** The most members. By default, the preferred number. */
    int max() default 0;

    /** How long a malleable gang runs at one size at least: a duration, or a count such as {@code "100 iterations"}. */
    String inhibitor() default "5s";
}
