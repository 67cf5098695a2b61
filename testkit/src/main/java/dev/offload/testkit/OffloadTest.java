package dev.offload.testkit;

import dev.offload.internal.testkit.service.OffloadTestExtension;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.TestTemplate;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.api.parallel.Resources;

/**
 * A test that runs once in each {@link Mode}. Its parameters say what kind it is:
 *
 * <ul>
 *   <li>With an {@code OffloadRuntime}, the test is the program. It runs on the host, with its before-each and
 *       after-each methods, and again from the top if the host is killed. It may take a {@link History} too.
 *   <li>With a {@link Harness}, it runs whole programs, and looks at them from outside.
 * </ul>
 *
 * <p>Either may take the {@link Mode}. The test fails if a planned fault never fired, if Offload reported a warning or
 * an error that was not expected, or if a process is left.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
@TestTemplate
@ExtendWith(OffloadTestExtension.class)
@ResourceLock(Resources.SYSTEM_OUT)
public @interface OffloadTest {
    /** The faults to inject, in the syntax of {@code offload run --fault}. With a harness, into its first run. */
    String[] faults() default {};

    /** Where to run. The system property {@code offload.test.mode} narrows this to one mode. */
    Mode[] modes() default {Mode.IN_PROCESS, Mode.MPI};

    /** How many ranks. */
    int ranks() default 2;

    /**
     * How many nodes, named {@code n1}, {@code n2} and so on, with the host on {@code n1}. Under MPI they are network
     * namespaces, and the test is skipped where those are not allowed.
     */
    int nodes() default 1;

    /** Further settings, such as {@code "rank-timeout=1s"}. */
    String[] settings() default {};

    /** Parts of the warnings and errors that the test expects Offload to report. Each must come. */
    String[] expectedNotices() default {};

    /** How long one run may take. */
    String timeout() default "2m";
}
