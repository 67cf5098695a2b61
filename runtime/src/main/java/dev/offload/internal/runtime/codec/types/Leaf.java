package dev.offload.internal.runtime.codec.types;

import static java.util.Objects.requireNonNull;

import com.esotericsoftware.kryo.Serializer;
import com.esotericsoftware.kryo.serializers.DefaultSerializers;
import com.esotericsoftware.kryo.serializers.OptionalSerializers;
import com.esotericsoftware.kryo.serializers.TimeSerializers;
import dev.offload.InputFile;
import dev.offload.Resident;
import dev.offload.internal.runtime.codec.bytes.ChunkOutput;
import dev.offload.internal.runtime.codec.bytes.Failure;
import dev.offload.internal.runtime.codec.bytes.Plain;
import dev.offload.internal.runtime.codec.bytes.ResidentNames;
import dev.offload.internal.runtime.codec.bytes.StreamInput;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.Charset;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The types, beside those of {@link Plain}, that hold no other object of a graph. */
public enum Leaf {
    // Stored format: the tags are fixed. In format 1 they are the registration ids.
    BYTE_BUFFER(36, ByteBuffer.class, null),
    PATH(37, Path.class, null),
    INPUT_FILE(38, InputFile.class, null),
    UNIQUE_ID(39, UUID.class, new DefaultSerializers.UUIDSerializer()),
    BIG_INTEGER(40, BigInteger.class, new DefaultSerializers.BigIntegerSerializer()),
    BIG_DECIMAL(41, BigDecimal.class, new DefaultSerializers.BigDecimalSerializer()),
    INSTANT(42, Instant.class, new TimeSerializers.InstantSerializer()),
    DURATION(43, Duration.class, new TimeSerializers.DurationSerializer()),
    LOCAL_DATE(44, LocalDate.class, new TimeSerializers.LocalDateSerializer()),
    LOCAL_DATE_TIME(45, LocalDateTime.class, new TimeSerializers.LocalDateTimeSerializer()),
    OPTIONAL_INT(46, OptionalInt.class, new OptionalSerializers.OptionalIntSerializer()),
    OPTIONAL_LONG(47, OptionalLong.class, new OptionalSerializers.OptionalLongSerializer()),
    OPTIONAL_DOUBLE(48, OptionalDouble.class, new OptionalSerializers.OptionalDoubleSerializer()),
    CHARSET(49, Charset.class, new DefaultSerializers.CharsetSerializer()),
    RESIDENT(50, Resident.class, null);

    private static final Leaf[] ALL = values();

    public final int tag;
    public final Class<?> type;

    /** These keep no state, and never call the Kryo that they are given. */
    @SuppressWarnings({"rawtypes", "ImmutableEnumChecker"})
    private final @Nullable Serializer serializer;

    Leaf(int tag, Class<?> type, @Nullable Serializer<?> serializer) {
        this.tag = tag;
        this.type = type;
        this.serializer = serializer;
    }

    public static @Nullable Leaf of(Class<?> type) {
        for (Leaf leaf : ALL) {
            if (leaf.type.isAssignableFrom(type) && (Classes.isJdk(type) || !Classes.isJdk(leaf.type))) {
                return leaf;
            }
        }
        return null;
    }

    public static Leaf ofTag(int tag) {
        for (Leaf leaf : ALL) {
            if (leaf.tag == tag) {
                return leaf;
            }
        }
        throw new Failure("its tag " + tag + " is unknown to this release");
    }

    /** The others are immutable, and whether two equal ones are one object must not change the bytes. */
    public boolean isTracked() {
        return this == BYTE_BUFFER || this == RESIDENT;
    }

    @SuppressWarnings("unchecked")
    public void write(ChunkOutput out, Object value, @Nullable ResidentNames residents) {
        switch (this) {
            case BYTE_BUFFER -> writeBuffer(out, (ByteBuffer) value);
            case PATH -> out.writeString(textOf((Path) value));
            case INPUT_FILE -> {
                // With its digest, so that the key of a call depends on the content.
                Path path = ((InputFile) value).path();
                out.writeString(textOf(path));
                out.writeString(InputFileDigests.toWrite(path));
            }
            case RESIDENT -> out.writeString(require(residents).nameOf((Resident<?>) value));
            default -> requireNonNull(serializer).write(null, out, value);
        }
    }

    @SuppressWarnings("unchecked")
    public Object read(StreamInput in, @Nullable ResidentNames residents) {
        return switch (this) {
            case BYTE_BUFFER -> readBuffer(in);
            case PATH -> in.report(Path.of(in.readString()));
            case INPUT_FILE -> readInputFile(in);
            case RESIDENT -> require(residents).residentNamed(in.readString());
            default -> requireNonNull(serializer).read(null, in, type);
        };
    }

    /** Keeps everything but the mark, the bytes outside the position and the limit included. */
    private static void writeBuffer(ChunkOutput out, ByteBuffer buffer) {
        byte[] content = new byte[buffer.capacity()];
        buffer.duplicate().clear().get(content);
        Plain.BYTES.write(out, content);
        out.writeBoolean(buffer.isDirect());
        out.writeBoolean(buffer.isReadOnly());
        out.writeBoolean(buffer.order().equals(ByteOrder.BIG_ENDIAN));
        out.writeVarInt(buffer.limit(), true);
        out.writeVarInt(buffer.position(), true);
    }

    private static ByteBuffer readBuffer(StreamInput in) {
        byte[] content = (byte[]) Plain.BYTES.read(in);
        ByteBuffer buffer =
                in.readBoolean() ? ByteBuffer.allocateDirect(content.length).put(content) : ByteBuffer.wrap(content);
        return (in.readBoolean() ? buffer.asReadOnlyBuffer() : buffer)
                .order(in.readBoolean() ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN)
                .limit(in.readVarInt(true))
                .position(in.readVarInt(true));
    }

    private static InputFile readInputFile(StreamInput in) {
        Path path = Path.of(in.readString());
        if (in.listener != null) {
            in.listener.onInputFile(path);
        }
        if (!in.readString().equals(InputFileDigests.onDisk(path))) {
            throw new Failure(path + " has changed since the call");
        }
        return InputFile.of(path);
    }

    private static String textOf(Path path) {
        if (!path.getFileSystem().equals(FileSystems.getDefault())) {
            throw new Failure(path + " is not on the default file system");
        }
        return path.toString();
    }

    private static ResidentNames require(@Nullable ResidentNames residents) {
        if (residents == null) {
            throw new Failure(
                    "a Resident cannot be inside a value; pass it for a parameter marked @In, @Out or @InOut, or as an"
                            + " Input");
        }
        return residents;
    }
}
