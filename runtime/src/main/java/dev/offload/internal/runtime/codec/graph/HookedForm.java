package dev.offload.internal.runtime.codec.graph;

import static java.util.Objects.requireNonNull;

import dev.offload.internal.runtime.codec.bytes.Plain;
import dev.offload.internal.runtime.codec.bytes.StreamInput;
import dev.offload.internal.runtime.codec.types.Classes;
import dev.offload.internal.runtime.codec.types.Parts;
import dev.offload.internal.runtime.codec.types.Slot;
import dev.offload.internal.runtime.codec.types.StoredHash;
import java.io.Externalizable;
import java.io.File;
import java.nio.file.InvalidPathException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An object with the hooks of Java serialization. What its hooks write is recorded as steps and parts, and played back
 * to the hooks of the copy once all its parts are read. So no hook runs inside another, and depth costs no stack.
 */
final class HookedForm implements Form {
    // Stored format: the steps are fixed.
    static final byte OBJECT = 1;
    static final byte BYTES = 2;
    static final byte OWN_FIELDS = 3;
    static final byte PUT_FIELDS = 4;
    static final byte END_OF_LEVEL = 5;

    private final Layout layout;

    /** The fields that are set before any hook runs. */
    private final Slot[] earlySlots;

    private final @Nullable StoredHash storedHash;

    HookedForm(Layout layout) {
        this.layout = layout;
        earlySlots = layout.levels.stream()
                .filter(level -> !isSetLast(level))
                .flatMap(level -> level.fields().values().stream())
                .filter(Objects::nonNull)
                .toArray(Slot[]::new);
        storedHash = StoredHash.of(layout.type, earlySlots);
    }

    @Override
    public Parts write(GraphWriter writer, Object value) throws Throwable {
        layout.check();
        HookOutput recording = new HookOutput(value);
        if (value instanceof Externalizable external) {
            external.writeExternal(recording);
        } else if (layout.hashBase != null) {
            recording.writeObject(HashBases.twinOf(value, layout.hashBase));
        }
        recording.endLevel();
        for (Layout.Level level : layout.levels) {
            recording.level = level;
            if (level.writeObject() == null) {
                recording.defaultWriteObject();
            } else {
                level.writeObject().invokeExact(value, (Object) recording);
            }
            recording.endLevel();
        }
        writer.out.writeByte(Tag.HOOKED);
        writer.writeClass(layout.type);
        if (writer.isFirstUse(this)) {
            writer.out.writeVarInt(layout.levels.size(), true);
            for (Layout.Level level : layout.levels) {
                writer.out.writeVarInt(level.fields().size(), true);
                level.fields().keySet().forEach(writer.out::writeString);
            }
        }
        Plain.BYTES.write(writer.out, recording.steps());
        Parts parts = recording.parts();
        if (storedHash != null) {
            storedHash.makePortable(value, earlySlots, parts);
        }
        return parts;
    }

    @SuppressWarnings("unchecked")
    Assembly read(GraphReader reader) throws ReflectiveOperationException {
        List<List<String>> names = (List<List<String>>) reader.readOnce(this, () -> readNames(reader.in));
        byte[] steps = (byte[]) Plain.BYTES.read(reader.in);
        List<@Nullable Slot> slots = new ArrayList<>();
        int level = -1;
        for (byte step : steps) {
            if (step == END_OF_LEVEL) {
                level++;
            } else if (step == OBJECT || step == BYTES) {
                slots.add(null);
            } else {
                for (String name : names.get(level)) {
                    slots.add(
                            step == OWN_FIELDS && !isSetLast(layout.levels.get(level))
                                    ? layout.levels.get(level).fields().get(name)
                                    : null);
                }
            }
        }
        return new Replay(reader, layout.newInstance(), names, steps, slots);
    }

    /** Fields may come and go where Java serialization lets them. */
    private List<List<String>> readNames(StreamInput in) {
        if (in.readVarInt(true) != layout.levels.size()) {
            throw Layout.changed();
        }
        List<List<String>> all = new ArrayList<>();
        for (Layout.Level level : layout.levels) {
            List<String> names =
                    Stream.generate(in::readString).limit(in.readVarInt(true)).toList();
            if (!level.fields().keySet().equals(new HashSet<>(names))
                    && !Layout.declares(level.owner(), "serialVersionUID")) {
                throw Layout.changed();
            }
            all.add(names);
        }
        return all;
    }

    /** The hook of a subclass expects its base as the constructor left it, and may fill that in itself. */
    private boolean isSetLast(Layout.Level level) {
        return layout.writesItself && !Classes.isSerializable(level.owner());
    }

    private final class Replay extends Assembly {
        private final GraphReader reader;
        private final Object copy;
        private final List<List<String>> names;
        private final byte[] steps;
        private final List<@Nullable Slot> slots;
        private final @Nullable Object[] parts;
        private int hashIndex = -1;

        Replay(GraphReader reader, Object copy, List<List<String>> names, byte[] steps, List<@Nullable Slot> slots) {
            super(layout.type, slots.size());
            this.reader = reader;
            this.copy = copy;
            this.names = names;
            this.steps = steps;
            this.slots = slots;
            parts = new Object[size];
        }

        /** A field is set at once, for the sake of parts that refer back to the object and hash it. */
        @Override
        void set(int index, @Nullable Object part) {
            parts[index] = part;
            Slot slot = slots.get(index);
            if (slot != null && StoredHash.isFormula(slot, part)) {
                hashIndex = index;
            } else if (slot != null && part != ABSENT) {
                slot.set(copy, part);
            }
        }

        @Override
        @Nullable
        Object finish() throws Throwable {
            if (hashIndex >= 0) {
                set(hashIndex, StoredHash.compute((int[]) requireNonNull(parts[hashIndex]), earlySlots, copy));
            }
            HookInput playback = new HookInput(reader, copy, steps, parts);
            if (copy instanceof Externalizable external) {
                external.readExternal(playback);
            } else if (layout.hashBase != null) {
                HashBases.adopt(copy, layout.hashBase, requireNonNull(playback.readObject()), reader);
            }
            playback.endLevel();
            List<Runnable> last = new ArrayList<>(0);
            for (int i = 0; i < names.size(); i++) {
                Layout.Level level = layout.levels.get(i);
                playback.beginLevel(level, names.get(i));
                if (level.readObject() != null) {
                    level.readObject().invokeExact(copy, (Object) playback);
                } else if (isSetLast(level)) {
                    last.add(playback.takeFields());
                } else {
                    playback.defaultReadObject();
                }
                playback.endLevel();
            }
            last.forEach(Runnable::run);
            if (copy instanceof File file && reader.in.listener != null) {
                report(file);
            }
            return layout.resolve(copy);
        }

        private void report(File file) {
            try {
                reader.in.report(file.toPath());
            } catch (InvalidPathException ignored) {
                // It names no file.
            }
        }

        @Override
        Object unfinished() {
            return copy;
        }

        @Override
        @Nullable
        Slot slot(int index) {
            return slots.get(index);
        }
    }
}
