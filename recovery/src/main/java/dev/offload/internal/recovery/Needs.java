package dev.offload.internal.recovery;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a task needs beyond a rank.
 *
 * @param devices a bit for each kind of device that will do; 0 if it needs none
 * @param parent the task that called it, or 0
 */
public record Needs(int devices, List<Use> uses, @Nullable GangSpec gang, long parent) {
    public static final Needs NONE = new Needs(0, List.of(), null, 0);

    public boolean isNone() {
        return devices == 0 && gang == null && parent == 0 && uses.isEmpty();
    }
}
