package dev.offload.spi;

import static java.util.Objects.requireNonNull;

import dev.offload.Input;
import dev.offload.Resident;

/** A resident as the argument of one call, with what the task does to it and how the task sees it. */
public final class ResidentArgument {
    /** The parameter's annotation. */
    public enum Access {
        IN,
        OUT,
        IN_OUT
    }

    /** The parameter's type: the value's own, a device array, or a mapped buffer. */
    public enum View {
        VALUE,
        DEVICE,
        MAPPED
    }

    private final Resident<?> resident;
    private final Access access;
    private final View view;

    /** See the accessors. */
    public ResidentArgument(Resident<?> resident, Access access, View view) {
        this.resident = requireNonNull(resident, "a resident cannot be null");
        this.access = access;
        this.view = view;
    }

    /** The argument for an {@code @In} parameter: one of these for a resident, and any other input as it is. */
    public static Object orInput(Input<?> input, View view) {
        requireNonNull(input, "an input cannot be null. For a null value, pass Input.of(null).");
        return input instanceof Resident<?> resident ? new ResidentArgument(resident, Access.IN, view) : input;
    }

    /** The caller's handle. */
    public Resident<?> resident() {
        return resident;
    }

    /** What the task does to it. */
    public Access access() {
        return access;
    }

    /** How the task sees it. */
    public View view() {
        return view;
    }
}
