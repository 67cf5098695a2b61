package dev.offload.internal.runtime.codec.types;

import org.jspecify.annotations.Nullable;

/**
 * The objects that one object holds.
 *
 * @param slots the field of each part that is in one
 * @param neededFirst how many parts the receiver needs before the object exists, and can be referred to
 * @param takesLate whether a part can be set after the others, when it is an object that did not exist yet
 */
public @SuppressWarnings("ArrayRecordComponent") // One is made for each object.
record Parts(@Nullable Object[] values, @Nullable Slot[] slots, int neededFirst, boolean takesLate) {
    public static final Slot[] NO_SLOTS = {};
    public static final Parts NONE = of(new Object[0]);

    /** Of an object that exists before its parts do. */
    public static Parts of(@Nullable Object[] values) {
        return new Parts(values, NO_SLOTS, 0, false);
    }

    /** Of an object that is read by {@code Assembly#into}. */
    public static Parts ofFields(@Nullable Object... values) {
        return new Parts(values, NO_SLOTS, 0, true);
    }

    /** Of an object that is made from them. */
    public static Parts ingredients(@Nullable Object... values) {
        return new Parts(values, NO_SLOTS, values.length, false);
    }

    @Nullable
    public Slot slot(int index) {
        return index < slots.length ? slots[index] : null;
    }

    public boolean isOptional(int index) {
        Slot slot = slot(index);
        return slot != null && slot.optional;
    }
}
