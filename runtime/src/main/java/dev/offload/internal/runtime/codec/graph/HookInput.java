package dev.offload.internal.runtime.codec.graph;

import static java.util.Objects.requireNonNull;

import dev.offload.internal.runtime.codec.bytes.Failure;
import dev.offload.internal.runtime.codec.types.JdkAccess;
import dev.offload.internal.runtime.codec.types.Slot;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InvalidObjectException;
import java.io.ObjectInputStream;
import java.io.ObjectInputValidation;
import java.io.ObjectStreamClass;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Plays back to the hooks of a copy what a {@link HookOutput} recorded. */
final class HookInput extends ObjectInputStream {
    private final GraphReader reader;
    private final Object copy;
    private final byte[] steps;
    private final @Nullable Object[] parts;
    private final DataInputStream data = new DataInputStream(this);
    private ByteArrayInputStream block = new ByteArrayInputStream(new byte[0]);
    private Layout.@Nullable Level level;
    private List<String> names = List.of();
    private int nextStep;
    private int nextPart;

    HookInput(GraphReader reader, Object copy, byte[] steps, @Nullable Object[] parts) throws IOException {
        this.reader = reader;
        this.copy = copy;
        this.steps = steps;
        this.parts = parts;
    }

    void beginLevel(Layout.Level next, List<String> written) {
        level = next;
        names = written;
    }

    /** Skips what the hook has not read. */
    void endLevel() {
        block.skip(Long.MAX_VALUE);
        while (steps[nextStep] != HookedForm.END_OF_LEVEL) {
            nextPart += atFields() ? names.size() : 1;
            nextStep++;
        }
        nextStep++;
    }

    /** Returns what sets the fields. */
    Runnable takeFields() {
        Map<String, @Nullable Object> values = nextFields();
        Map<String, @Nullable Slot> slots = requireNonNull(level).fields();
        return () -> values.forEach((name, value) -> {
            Slot slot = slots.get(name);
            if (slot != null && (value != null || !slot.field.getType().isPrimitive())) {
                slot.set(copy, value);
            }
        });
    }

    @Override
    protected @Nullable Object readObjectOverride() throws IOException {
        if (available() > 0 || steps[nextStep] != HookedForm.OBJECT) {
            throw JdkAccess.noObject(available() == 0);
        }
        nextStep++;
        return parts[nextPart++];
    }

    @Override
    public @Nullable Object readUnshared() throws IOException {
        return readObjectOverride();
    }

    @Override
    public void defaultReadObject() {
        takeFields().run();
    }

    @Override
    public GetField readFields() {
        return new NamedFields(nextFields());
    }

    @Override
    public void registerValidation(ObjectInputValidation validation, int priority) {
        // Twice, so that it comes after the repairs of sets that are read later.
        reader.repairLater(() -> reader.repairLater(() -> {
            try {
                validation.validateObject();
            } catch (InvalidObjectException e) {
                throw Failure.of(e).about(copy.getClass());
            }
        }));
    }

    @Override
    public int available() {
        if (names.isEmpty()) {
            // The hook of a class without fields need not ask for them.
            nextFields();
        }
        if (block.available() == 0 && steps[nextStep] == HookedForm.BYTES) {
            nextStep++;
            block = new ByteArrayInputStream((byte[]) parts[nextPart++]);
        }
        return block.available();
    }

    @Override
    public int read() {
        return available() == 0 ? -1 : block.read();
    }

    @Override
    public int read(byte[] target, int offset, int length) {
        return length == 0 ? 0 : available() == 0 ? -1 : block.read(target, offset, length);
    }

    @Override
    public void readFully(byte[] target) throws IOException {
        data.readFully(target);
    }

    @Override
    public void readFully(byte[] target, int offset, int length) throws IOException {
        data.readFully(target, offset, length);
    }

    @Override
    public int skipBytes(int count) throws IOException {
        return data.skipBytes(count);
    }

    @Override
    public boolean readBoolean() throws IOException {
        return data.readBoolean();
    }

    @Override
    public byte readByte() throws IOException {
        return data.readByte();
    }

    @Override
    public int readUnsignedByte() throws IOException {
        return data.readUnsignedByte();
    }

    @Override
    public short readShort() throws IOException {
        return data.readShort();
    }

    @Override
    public int readUnsignedShort() throws IOException {
        return data.readUnsignedShort();
    }

    @Override
    public char readChar() throws IOException {
        return data.readChar();
    }

    @Override
    public int readInt() throws IOException {
        return data.readInt();
    }

    @Override
    public long readLong() throws IOException {
        return data.readLong();
    }

    @Override
    public float readFloat() throws IOException {
        return data.readFloat();
    }

    @Override
    public double readDouble() throws IOException {
        return data.readDouble();
    }

    @Override
    public String readUTF() throws IOException {
        return reader.in.report(data.readUTF());
    }

    @Override
    @SuppressWarnings("deprecation")
    public String readLine() throws IOException {
        return data.readLine();
    }

    @Override
    public void close() {}

    private boolean atFields() {
        return steps[nextStep] == HookedForm.OWN_FIELDS || steps[nextStep] == HookedForm.PUT_FIELDS;
    }

    /** Empty if the writing hook wrote none. */
    private Map<String, @Nullable Object> nextFields() {
        if (!atFields()) {
            return Map.of();
        }
        nextStep++;
        Map<String, @Nullable Object> values = new HashMap<>();
        for (String name : names) {
            Object value = parts[nextPart++];
            if (value != Assembly.ABSENT) {
                values.put(name, value);
            }
        }
        return values;
    }

    private final class NamedFields extends GetField {
        private final Map<String, @Nullable Object> values;

        NamedFields(Map<String, @Nullable Object> values) {
            this.values = values;
        }

        @Override
        public ObjectStreamClass getObjectStreamClass() {
            return ObjectStreamClass.lookupAny(requireNonNull(level).owner());
        }

        @Override
        public boolean defaulted(String name) {
            return !values.containsKey(name);
        }

        @Override
        public @Nullable Object get(String name, @Nullable Object fallback) {
            return values.getOrDefault(name, fallback);
        }

        @Override
        public boolean get(String name, boolean fallback) {
            return (boolean) primitive(name, fallback);
        }

        @Override
        public byte get(String name, byte fallback) {
            return (byte) primitive(name, fallback);
        }

        @Override
        public char get(String name, char fallback) {
            return (char) primitive(name, fallback);
        }

        @Override
        public short get(String name, short fallback) {
            return (short) primitive(name, fallback);
        }

        @Override
        public int get(String name, int fallback) {
            return (int) primitive(name, fallback);
        }

        @Override
        public long get(String name, long fallback) {
            return (long) primitive(name, fallback);
        }

        @Override
        public float get(String name, float fallback) {
            return (float) primitive(name, fallback);
        }

        @Override
        public double get(String name, double fallback) {
            return (double) primitive(name, fallback);
        }

        /** It is null if the writing hook did not put it. */
        private Object primitive(String name, Object fallback) {
            return Objects.requireNonNullElse(values.get(name), fallback);
        }
    }
}
