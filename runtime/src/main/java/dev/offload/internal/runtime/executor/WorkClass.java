package dev.offload.internal.runtime.executor;

import static java.util.Objects.requireNonNull;

import dev.offload.TaskOptions;
import dev.offload.internal.runtime.code.Entry;
import dev.offload.internal.runtime.code.classfile.UnnamedCode;
import dev.offload.spi.TaskMethod;
import java.lang.invoke.SerializedLambda;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The task methods that one class of work stands for. A lambda is named for its place, as in {@code Survey.main:42}; a
 * method reference for its method; and any other object as in {@code Shot.call}.
 */
final class WorkClass {
    /** Those of {@code @Offload}. */
    private static final TaskOptions DEFAULTS =
            TaskOptions.none().withRetries(0).withMaxRankDeaths(3).withKeepResult(true);

    /** Javac names a lambda's body for the method around it. */
    private static final Pattern BODY = Pattern.compile("lambda\\$([^$]+)\\$.*");

    /** Filled from the first object, since a lambda's class says nothing of itself. */
    private static final ClassValue<AtomicReference<@Nullable WorkClass>> KNOWN = new ClassValue<>() {
        @Override
        protected AtomicReference<@Nullable WorkClass> computeValue(Class<?> type) {
            return new AtomicReference<>();
        }
    };

    final TaskMethod asCallable;
    final TaskMethod asRunnable;
    private final @Nullable Method writeReplace;

    @SuppressWarnings("UnusedVariable") // They are known for as long as they are held.
    private final List<Entry> entries;

    private WorkClass(Object work) {
        Class<?> type = work.getClass();
        writeReplace = type.isHidden() ? findWriteReplace(type) : null;
        SerializedLambda lambda = serializedFormOf(work);
        if (lambda == null) {
            // The name of a hidden class differs in each JVM.
            String name = (type.isHidden() ? type.getNestHost() : type).getName();
            OptionalLong digest = type.isHidden() ? OptionalLong.empty() : UnnamedCode.digestOfClass(type);
            String signature = digest.isPresent() ? name + "#" + Long.toHexString(digest.getAsLong()) : name;
            asCallable = method(WorkInvoker.CALL, shorten(name) + ".call", signature + ".call()");
            asRunnable = method(WorkInvoker.RUN, shorten(name) + ".run", signature + ".run()");
        } else {
            String owner = lambda.getImplClass().replace('/', '.');
            String body = lambda.getImplMethodName();
            String name = shorten(owner) + "." + placeOf(type, owner, body);
            String signature = owner + "::" + body;
            if (UnnamedCode.isLambda(body)) {
                signature += "#" + Long.toHexString(UnnamedCode.digestOfLambda(type.getNestHost(), owner, body));
            }
            asCallable = method(WorkInvoker.CALL, name, signature + ".call()");
            asRunnable = method(WorkInvoker.RUN, name, signature + ".run()");
        }
        entries = List.of(Entry.ofWork(asCallable, work, false), Entry.ofWork(asRunnable, work, true));
    }

    static WorkClass of(Object work) {
        return requireNonNull(
                KNOWN.get(work.getClass()).updateAndGet(known -> known != null ? known : new WorkClass(work)));
    }

    /** The values that a lambda has captured. Empty for other work. */
    @Nullable
    Object[] capturesOf(Object work) {
        SerializedLambda lambda = serializedFormOf(work);
        @Nullable Object[] captures = new Object[lambda == null ? 0 : lambda.getCapturedArgCount()];
        Arrays.setAll(captures, i -> requireNonNull(lambda).getCapturedArg(i));
        return captures;
    }

    /** Null if the lambda's module is closed to us. It still travels, under a vaguer name. */
    private static @Nullable Method findWriteReplace(Class<?> type) {
        return Stream.of(type.getDeclaredMethods())
                .filter(method -> method.getName().equals("writeReplace") && method.trySetAccessible())
                .findFirst()
                .orElse(null);
    }

    private @Nullable SerializedLambda serializedFormOf(Object work) {
        try {
            return writeReplace != null && writeReplace.invoke(work) instanceof SerializedLambda lambda ? lambda : null;
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("a lambda's writeReplace only makes an object", e);
        }
    }

    private static String placeOf(Class<?> lambdaClass, String owner, String method) {
        Matcher body = BODY.matcher(method);
        return body.matches()
                ? body.group(1)
                        + UnnamedCode.lineOf(lambdaClass.getNestHost(), owner, method)
                                .map(line -> ":" + line)
                                .orElse("")
                : method;
    }

    private static String shorten(String className) {
        return className.substring(className.lastIndexOf('.') + 1).replaceAll("\\$(?=\\D)", ".");
    }

    private static TaskMethod method(int index, String name, String signature) {
        return new TaskMethod(WorkInvoker.class, index, name, signature, 0, DEFAULTS);
    }
}
