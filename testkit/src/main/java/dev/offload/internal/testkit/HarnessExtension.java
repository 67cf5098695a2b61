package dev.offload.internal.testkit;

import static java.util.Objects.requireNonNull;

import dev.offload.OffloadRuntime;
import dev.offload.testkit.Harness;
import dev.offload.testkit.Mode;
import dev.offload.testkit.OffloadTest;
import java.io.IOException;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolutionException;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.opentest4j.TestAbortedException;

/** One invocation of a test, in the JVM that JUnit runs in. A test that takes a runtime is sent to a host from here. */
final class HarnessExtension
        implements ExecutionCondition, ParameterResolver, InvocationInterceptor, BeforeEachCallback, AfterEachCallback {
    private static final String ONLY_MODE = "offload.test.mode";

    private final OffloadTest test;
    private final Mode mode;
    private @Nullable TestHarness harness;

    HarnessExtension(OffloadTest test, Mode mode) {
        this.test = test;
        this.mode = mode;
    }

    @Override
    public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
        Mode only = context.getConfigurationParameter(
                        ONLY_MODE,
                        name -> Mode.valueOf(name.toUpperCase(Locale.ROOT).replace('-', '_')))
                .orElse(mode);
        return only == mode
                ? ConditionEvaluationResult.enabled(null)
                : ConditionEvaluationResult.disabled(ONLY_MODE + " is " + only);
    }

    @Override
    public void beforeEach(ExtensionContext context) throws IOException {
        harness = new TestHarness(test, mode);
    }

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        Class<?> type = parameter.getParameter().getType();
        return type == Harness.class || OnHostExtension.PARAMETERS.contains(type);
    }

    @Override
    public @Nullable Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
        Class<?> type = parameter.getParameter().getType();
        if (type != Mode.class && (type == Harness.class) == isProgram(context)) {
            throw new ParameterResolutionException(
                    "an @OffloadTest takes either an OffloadRuntime, with a History if it likes, or a Harness");
        }
        if (type == Harness.class) {
            return harness();
        }
        // The runtime and the history exist only on the host.
        return type == Mode.class ? mode : null;
    }

    @Override
    public void interceptBeforeEachMethod(
            Invocation<Void> invocation, ReflectiveInvocationContext<Method> method, ExtensionContext context)
            throws Throwable {
        proceedUnlessOnHost(invocation, context);
    }

    @Override
    public void interceptAfterEachMethod(
            Invocation<Void> invocation, ReflectiveInvocationContext<Method> method, ExtensionContext context)
            throws Throwable {
        proceedUnlessOnHost(invocation, context);
    }

    @Override
    public void interceptTestTemplateMethod(
            Invocation<Void> invocation, ReflectiveInvocationContext<Method> method, ExtensionContext context)
            throws Throwable {
        TestHarness harness = harness();
        proceedUnlessOnHost(invocation, context);
        if (isProgram(context)) {
            TestAsProgram.runOn(harness, context);
        }
        harness.verify();
    }

    @Override
    public void afterEach(ExtensionContext context) throws IOException {
        if (harness != null) {
            harness.close(context.getExecutionException()
                    .filter(e -> !(e instanceof TestAbortedException))
                    .isEmpty());
        }
    }

    private TestHarness harness() {
        return requireNonNull(harness);
    }

    private static void proceedUnlessOnHost(Invocation<Void> invocation, ExtensionContext context) throws Throwable {
        if (isProgram(context)) {
            invocation.skip();
        } else {
            invocation.proceed();
        }
    }

    private static boolean isProgram(ExtensionContext context) {
        return List.of(context.getRequiredTestMethod().getParameterTypes()).contains(OffloadRuntime.class);
    }
}
