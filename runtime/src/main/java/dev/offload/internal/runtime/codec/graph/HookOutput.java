package dev.offload.internal.runtime.codec.graph;

import static java.util.Objects.requireNonNull;

import dev.offload.internal.runtime.codec.bytes.ArrayType;
import dev.offload.internal.runtime.codec.types.Parts;
import dev.offload.internal.runtime.codec.types.Slot;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.NotActiveException;
import java.io.ObjectOutput;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Records what the hooks of one object write. See {@link HookedForm}. */
final class HookOutput extends ObjectOutputStream {
    private static final int MOST_BLOCK_BYTES = 1 << 20;

    private final Object owner;
    private final ByteArrayOutputStream steps = new ByteArrayOutputStream();
    private final List<@Nullable Object> parts = new ArrayList<>();
    private final List<@Nullable Slot> slots = new ArrayList<>();
    private final ByteArrayOutputStream block = new ByteArrayOutputStream();
    private final DataOutputStream data = new DataOutputStream(new Blocks());
    private @Nullable NamedFields named;

    /** The class whose hook is running. */
    Layout.@Nullable Level level;

    HookOutput(Object owner) throws IOException {
        this.owner = owner;
    }

    void endLevel() {
        step(HookedForm.END_OF_LEVEL);
        named = null;
    }

    byte[] steps() {
        return steps.toByteArray();
    }

    Parts parts() {
        return new Parts(parts.toArray(), slots.toArray(Parts.NO_SLOTS), 0, false);
    }

    @Override
    protected void writeObjectOverride(@Nullable Object value) {
        step(HookedForm.OBJECT);
        add(value, null);
    }

    /** Hooks use this to send one array again with other content. */
    @Override
    public void writeUnshared(@Nullable Object value) {
        ArrayType array = value == null ? null : ArrayType.of(value);
        writeObjectOverride(
                array != null
                        ? array.copyOf(requireNonNull(value))
                        : value instanceof Object[] objects ? objects.clone() : value);
    }

    @Override
    public void defaultWriteObject() throws IOException {
        step(HookedForm.OWN_FIELDS);
        for (Slot slot : fields().values()) {
            add(slot == null ? null : slot.get(owner), slot);
        }
    }

    @Override
    public PutField putFields() {
        if (named == null) {
            named = new NamedFields();
        }
        return named;
    }

    @Override
    public void writeFields() throws IOException {
        Map<String, @Nullable Object> values = ((NamedFields) putFields()).values;
        step(HookedForm.PUT_FIELDS);
        fields().keySet().forEach(name -> add(values.get(name), null));
    }

    @Override
    public void write(int value) throws IOException {
        data.write(value);
    }

    @Override
    public void write(byte[] bytes) throws IOException {
        data.write(bytes);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        data.write(bytes, offset, length);
    }

    @Override
    public void writeBoolean(boolean value) throws IOException {
        data.writeBoolean(value);
    }

    @Override
    public void writeByte(int value) throws IOException {
        data.writeByte(value);
    }

    @Override
    public void writeShort(int value) throws IOException {
        data.writeShort(value);
    }

    @Override
    public void writeChar(int value) throws IOException {
        data.writeChar(value);
    }

    @Override
    public void writeInt(int value) throws IOException {
        data.writeInt(value);
    }

    @Override
    public void writeLong(long value) throws IOException {
        data.writeLong(value);
    }

    @Override
    public void writeFloat(float value) throws IOException {
        data.writeFloat(value);
    }

    @Override
    public void writeDouble(double value) throws IOException {
        data.writeDouble(value);
    }

    @Override
    public void writeBytes(String value) throws IOException {
        data.writeBytes(value);
    }

    @Override
    public void writeChars(String value) throws IOException {
        data.writeChars(value);
    }

    @Override
    public void writeUTF(String value) throws IOException {
        data.writeUTF(value);
    }

    @Override
    public void flush() {}

    @Override
    public void close() {}

    private Map<String, @Nullable Slot> fields() throws NotActiveException {
        if (level == null) {
            throw new NotActiveException("not in a call to writeObject");
        }
        return level.fields();
    }

    private void step(byte step) {
        endBlock();
        steps.write(step);
    }

    private void endBlock() {
        if (block.size() > 0) {
            steps.write(HookedForm.BYTES);
            add(block.toByteArray(), null);
            block.reset();
        }
    }

    private void add(@Nullable Object part, @Nullable Slot slot) {
        parts.add(part);
        slots.add(slot);
    }

    /** Cuts the data into blocks, so that there may be more than an array holds. */
    private final class Blocks extends OutputStream {
        @Override
        public void write(int value) {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) {
            if (block.size() >= MOST_BLOCK_BYTES) {
                endBlock();
            }
            block.write(bytes, offset, length);
        }
    }

    private final class NamedFields extends PutField {
        final Map<String, @Nullable Object> values = new HashMap<>();

        @Override
        public void put(String name, @Nullable Object value) {
            values.put(name, value);
        }

        @Override
        public void put(String name, boolean value) {
            put(name, (Object) value);
        }

        @Override
        public void put(String name, byte value) {
            put(name, (Object) value);
        }

        @Override
        public void put(String name, char value) {
            put(name, (Object) value);
        }

        @Override
        public void put(String name, short value) {
            put(name, (Object) value);
        }

        @Override
        public void put(String name, int value) {
            put(name, (Object) value);
        }

        @Override
        public void put(String name, long value) {
            put(name, (Object) value);
        }

        @Override
        public void put(String name, float value) {
            put(name, (Object) value);
        }

        @Override
        public void put(String name, double value) {
            put(name, (Object) value);
        }

        @Override
        @SuppressWarnings("deprecation")
        public void write(ObjectOutput out) throws IOException {
            writeFields();
        }
    }
}
