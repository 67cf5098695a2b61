package dev.offload.internal.runtime.codec.graph;

import dev.offload.internal.runtime.codec.types.Classes;
import dev.offload.internal.runtime.codec.types.Parts;
import dev.offload.internal.runtime.codec.types.Slot;
import dev.offload.internal.runtime.codec.types.StoredHash;
import dev.offload.internal.runtime.codec.types.StoredNames;
import java.util.Arrays;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/** A record or an ordinary object, field by field. No constructor runs, so none can convert a value twice. */
final class FieldsForm implements Form {
    private final Layout layout;
    private final Slot[] slots;
    private final int fingerprint;
    private final @Nullable StoredHash storedHash;

    FieldsForm(Layout layout) {
        this.layout = layout;
        slots = layout.levels.stream()
                .flatMap(level -> level.fields().values().stream())
                .sorted(Comparator.comparing(slot -> slot.field, Classes.FIELD_ORDER))
                .toArray(Slot[]::new);
        fingerprint = Arrays.stream(slots)
                .map(slot -> slot.field.getName() + ':' + StoredNames.of(slot.field.getType()))
                .toList()
                .hashCode();
        storedHash = StoredHash.of(layout.type, slots);
    }

    @Override
    public Parts write(GraphWriter writer, Object value) throws ReflectiveOperationException {
        layout.check();
        writer.out.writeByte(Tag.FIELDS);
        writer.writeClass(layout.type);
        if (writer.isFirstUse(this)) {
            writer.out.writeInt(fingerprint);
        }
        @Nullable Object[] values = new Object[slots.length];
        for (int i = 0; i < values.length; i++) {
            values[i] = slots[i].get(value);
        }
        if (storedHash != null) {
            storedHash.makePortable(values);
        }
        return new Parts(values, slots, 0, true);
    }

    Assembly read(GraphReader reader) throws ReflectiveOperationException {
        if ((int) reader.readOnce(this, reader.in::readInt) != fingerprint) {
            throw Layout.changed();
        }
        Object copy = layout.newInstance();
        return new Assembly(layout.type, slots.length) {
            private int @Nullable [] formula;
            private int hashIndex;

            @Override
            void set(int index, @Nullable Object part) {
                if (StoredHash.isFormula(slots[index], part)) {
                    formula = (int[]) part;
                    hashIndex = index;
                } else if (part != ABSENT) {
                    slots[index].set(copy, part);
                }
            }

            @Override
            @Nullable
            Object finish() throws Throwable {
                if (formula != null) {
                    slots[hashIndex].set(copy, StoredHash.compute(formula, slots, copy));
                }
                return layout.resolve(copy);
            }

            @Override
            Object unfinished() {
                return copy;
            }

            @Override
            Slot slot(int index) {
                return slots[index];
            }
        };
    }
}
