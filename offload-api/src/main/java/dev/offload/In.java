package dev.offload;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * The task only reads this argument, so it needs no copy of its own. The stub takes any {@link Input} for it: a
 * {@link Resident}, a {@link Task}, or what {@link Input#of}, {@link Input#all} and {@link Input#part} return.
 *
 * <pre>{@code
 * @Offload
 * static double train(@In double[] model, @In List<DoubleBuffer> batches) { ... }
 *
 * Task<Double> loss = tasks.train(model, Input.all(batches));    // a Resident<double[]>, and Task<double[]>s
 * }</pre>
 *
 * <p>The parameter has the value's own type. For a primitive array it may instead be a {@code DeviceArray} of that type, or
 * the matching buffer, such as {@code DoubleBuffer}. A buffer is read-only, and is for use until the task returns. The ranks
 * of a node can share its memory. Buffers of {@code short}, {@code int}, {@code long}, {@code float} and {@code double} may
 * also be in a {@code List}.
 *
 * <p>Changing the value is an error. The compiler reports it where it is plain to see, as in {@code model[0] = 1} or
 * {@code Arrays.sort(model)}. Ranks compare a hash of the value after the first call of each method, after every call
 * that is long enough to hide the cost, and after others for up to 2% of their time. A task that is caught fails, and the
 * value is restored. If calls that were not checked may have seen the change, the run stops. Fields that are
 * {@code transient} do not count, so keep a cache in one of those.
 *
 * @see OffloadRuntime.Builder#checkReads
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.PARAMETER)
public @interface In {}
