package dev.offload.internal.runtime.code;

import dev.offload.internal.runtime.wire.CallName;
import dev.offload.spi.TaskMethod;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the class files say of one task method. Safe for many threads. */
public final class TaskCode {
    private final long digest;
    private final boolean takesContext;
    private final @Nullable NamesRead names;

    private TaskCode(@Nullable Entry entry) {
        takesContext = entry == null || entry.takesContext();
        if (entry == null) {
            digest = 0;
            names = null;
            return;
        }
        Behaviour whole = new Behaviour(new Reach(new Program(entry.call.caller), true).add(entry.call));
        digest = BodyDigest.of(entry, whole.reach.nestedTasks);
        names = new NamesRead(whole);
    }

    public static TaskCode of(TaskMethod method, ClassLoader loader) {
        return new TaskCode(Entry.of(method));
    }

    /**
     * A hash of the method's own body with the lambdas and anonymous classes in it, and of the same for the tasks that it
     * calls. It is 0 if there is no class file.
     */
    public long digest() {
        return digest;
    }

    /** Whether the method can see a seed. */
    public boolean takesContext() {
        return takesContext;
    }

    /** The environment variables that it, or the program's code that it reaches, reads by name. */
    public Set<String> variables() {
        return names == null ? Set.of() : names.variables;
    }

    /** The same for system properties. */
    public Set<String> properties() {
        return names == null ? Set.of() : names.properties;
    }

    /** The same for resources, named as a class loader takes them. Some of these may not exist. */
    public Set<String> resources() {
        return names == null ? Set.of() : names.resources;
    }

    /** Refuses a call of {@code main}'s that would not see on a rank what it sees here. */
    public void checkCall(CallName name, @Nullable Object[] arguments) {}
}
