package dev.offload.internal.recovery;

import java.util.List;

/**
 * What a task needs beyond a rank.
 *
 * @param devices a bit for each kind of device that will do; 0 if it needs none
 */
public record Needs(int devices, List<Use> uses) {
    public static final Needs NONE = new Needs(0, List.of());

    public boolean isNone() {
        return devices == 0 && uses.isEmpty();
    }
}
