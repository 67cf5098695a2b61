package dev.offload.internal.runtime.submission;

import dev.offload.OffloadException;
import dev.offload.TaskOptions;
import dev.offload.internal.recovery.Payload;
import dev.offload.internal.run.journal.Key;
import dev.offload.internal.run.journal.Texts;
import dev.offload.internal.runtime.call.CallOptions;
import dev.offload.internal.runtime.code.TaskCode;
import dev.offload.spi.TaskInvoker;
import dev.offload.spi.TaskMethod;
import dev.offload.spi.TaskSignature;
import java.lang.reflect.Constructor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What the host works out once for each task method. */
public final class CalledMethod {
    public final int number;
    public final TaskMethod declared;
    public final TaskCode code;
    final Key key;
    final CallOptions options;
    /** Tells a rank where the method is, whether to look out for lost changes, and its name. */
    public final Payload address;

    private final AtomicLong calls;
    private volatile @Nullable TaskSignature signature;

    /** How many of the names that its code reads are premises. They grow when it gets arguments of new classes. */
    private volatile int namesAssumed;

    CalledMethod(int number, TaskMethod declared, AtomicLong calls) {
        code = TaskCode.of(declared);
        this.calls = calls;
        this.number = number;
        this.declared = declared;
        key = Keys.ofName("method", declared.signature() + "#" + declared.version());
        options = CallOptions.of(declared.options(), TaskOptions.none(), code.returnsValue());
        address = Texts.pack(
                declared.invoker().getName(),
                String.valueOf(declared.index()),
                String.valueOf(code.mayOnlyChangeArguments()),
                declared.name());
    }

    long countCall() {
        return calls.incrementAndGet();
    }

    /** Runs {@code assume} if its code reads names that were not known the last time. */
    public void assumeNewNames(Consumer<TaskCode> assume) {
        int names = code.nameCount();
        if (names != namesAssumed) {
            assume.accept(code);
            namesAssumed = names;
        }
    }

    /** Asks the method's invoker the first time. */
    public TaskSignature signature() {
        if (signature == null) {
            try {
                Constructor<? extends TaskInvoker> constructor =
                        declared.invoker().getDeclaredConstructor();
                constructor.setAccessible(true);
                signature = constructor.newInstance().signature(declared.index());
            } catch (ReflectiveOperationException e) {
                throw new OffloadException("the stub of " + declared.name() + " cannot be used: " + e, e);
            }
        }
        return signature;
    }

    public CallOptions optionsWith(TaskOptions overrides) {
        return overrides.equals(TaskOptions.none())
                ? options
                : CallOptions.of(declared.options(), overrides, code.returnsValue());
    }
}
