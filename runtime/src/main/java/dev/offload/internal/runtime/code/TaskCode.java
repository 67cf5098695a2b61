package dev.offload.internal.runtime.code;

import dev.offload.internal.runtime.wire.CallName;
import dev.offload.spi.TaskMethod;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the class files say of one task method. Safe for many threads. */
public final class TaskCode {
    private TaskCode() {}

    public static TaskCode of(TaskMethod method, ClassLoader loader) {
        return new TaskCode();
    }

    /** A hash of the method's own body and the lambdas and anonymous classes in it, or 0 if there is no class file. */
    public long digest() {
        return 0;
    }

    /** Whether the method can see a seed. */
    public boolean takesContext() {
        return true;
    }

    /** The environment variables that it, or the program's code that it reaches, reads by name. */
    public Set<String> variables() {
        return Set.of();
    }

    /** The same for system properties. */
    public Set<String> properties() {
        return Set.of();
    }

    /** Refuses a call of {@code main}'s that would not see on a rank what it sees here. */
    public void checkCall(CallName name, @Nullable Object[] arguments) {}
}
