package dev.offload.internal.common.settings;

import java.util.Locale;

/** What MPI uses between nodes. */
public enum Network {
    TCP,
    UCX,
    OFI;

    /** As the setting spells it. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
