package dev.offload.internal.runtime.codec.bytes;

import org.jspecify.annotations.Nullable;

/** The types that hold no other object, and so need no graph. */
public enum Plain {
    // Stored format: the tags are fixed. Within a graph they are the registration ids.
    INT(1, Integer.class),
    LONG(2, Long.class),
    DOUBLE(3, Double.class),
    STRING(4, String.class),
    BOOLEAN(5, Boolean.class),
    FLOAT(6, Float.class),
    BYTE(7, Byte.class),
    SHORT(8, Short.class),
    CHAR(9, Character.class),
    INTS(10, int[].class, Integer.BYTES),
    LONGS(11, long[].class, Long.BYTES),
    DOUBLES(12, double[].class, Double.BYTES),
    BOOLEANS(13, boolean[].class, 1),
    FLOATS(14, float[].class, Float.BYTES),
    BYTES(15, byte[].class, 1),
    SHORTS(16, short[].class, Short.BYTES),
    CHARS(17, char[].class, Character.BYTES);

    private static final Plain[] ALL = values();

    public final int tag;
    public final Class<?> type;
    final int elementBytes;

    Plain(int tag, Class<?> type) {
        this(tag, type, 0);
    }

    Plain(int tag, Class<?> type, int elementBytes) {
        this.tag = tag;
        this.type = type;
        this.elementBytes = elementBytes;
    }

    public static @Nullable Plain of(Class<?> type) {
        for (Plain plain : ALL) {
            if (plain.type == type) {
                return plain;
            }
        }
        return null;
    }

    /** Also for {@link BufferElements}. */
    public static @Nullable Plain ofValue(Object value) {
        return value instanceof BufferElements elements ? elements.plain : of(value.getClass());
    }

    static boolean isTagOfArray(int tag) {
        return tag >= INTS.tag && tag <= CHARS.tag;
    }

    public static Plain ofTag(int tag) {
        for (Plain plain : ALL) {
            if (plain.tag == tag) {
                return plain;
            }
        }
        throw new Failure("its tag " + tag + " is unknown to this release");
    }

    public boolean isArray() {
        return elementBytes > 0;
    }

    public void write(ChunkOutput out, Object value) {
        switch (this) {
            case INT -> out.writeVarInt((Integer) value, false);
            case LONG -> out.writeVarLong((Long) value, false);
            case DOUBLE -> out.writeLong(Double.doubleToRawLongBits((Double) value));
            case STRING -> out.writeString((String) value);
            case BOOLEAN -> out.writeBoolean((Boolean) value);
            case FLOAT -> out.writeInt(Float.floatToRawIntBits((Float) value));
            case BYTE -> out.writeByte((Byte) value);
            case SHORT -> out.writeShort((Short) value);
            case CHAR -> out.writeChar((Character) value);
            default -> out.writeArray(value, elementBytes);
        }
    }

    public Object read(StreamInput in) {
        return switch (this) {
            case INT -> in.readVarInt(false);
            case LONG -> in.readVarLong(false);
            case DOUBLE -> Double.longBitsToDouble(in.readLong());
            case STRING -> in.report(in.readString());
            case BOOLEAN -> in.readBoolean();
            case FLOAT -> Float.intBitsToFloat(in.readInt());
            case BYTE -> in.readByte();
            case SHORT -> in.readShort();
            case CHAR -> in.readChar();
            default -> in.readArray(type.getComponentType(), elementBytes);
        };
    }
}
