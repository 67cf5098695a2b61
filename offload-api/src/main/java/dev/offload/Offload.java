package dev.offload;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Makes a static, non-private method a task.
 *
 * <p>For a class {@code X} the compiler writes {@code XTasks} in the same package, with two methods for each task: one
 * takes plain values, the other an {@link Input} for each. Both return a {@link Task} at once. A first parameter of
 * type {@link TaskContext} is supplied by the rank, and left out of both.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.METHOD)
public @interface Offload {
    /** How often the task is tried again after it throws or times out. A lost rank uses up no retry. */
    int retries() default 0;

    /** How many ranks may die while running the task, since its last save, before it fails. */
    int maxRankDeaths() default 3;

    /** The longest that one attempt may run, such as {@code "30s"} or {@code "1h30m"}. No limit by default. */
    String timeout() default "";

    /** Change this to have a resumed run discard this method's results, and all that were made from them. */
    int version() default 0;

    /** Whether the result is journalled. If not, a resumed run computes it again when something needs it.
     * The result of a task that writes a resident is always journalled. */
    boolean keepResult() default true;

    /** The kind of device that the task's rank must have. If no rank of the run has one, the task fails. */
    DeviceKind device() default DeviceKind.NONE;
}
