package dev.offload.internal.runtime.stored;

import dev.offload.internal.recovery.Location;
import dev.offload.internal.recovery.Payload;
import dev.offload.internal.recovery.ValueBytes;
import dev.offload.internal.run.journal.Stored;
import dev.offload.internal.run.journal.Texts;
import dev.offload.internal.store.objects.ValueFolder;
import dev.offload.internal.values.SavedCopy;
import dev.offload.internal.values.ValueRef;
import java.nio.ByteBuffer;
import java.nio.file.Path;

/** Converts between the names that the coordinator, the stores and the journal have for a value's bytes. */
public final class References {
    private static final int LOCATION_BYTES = 5 * Long.BYTES;

    private References() {}

    public static ValueRef refOf(ValueBytes bytes) {
        return new ValueRef(bytes.id(), bytes.length(), bytes.storeChecksum());
    }

    public static SavedCopy savedCopyOf(ValueRef value, ValueFolder folder) {
        Path file = folder.fileOf(value.id());
        return value.hasCrc32c() ? new SavedCopy.Raw(file, 0) : new SavedCopy.WrittenBehind(file);
    }

    public static Stored.Reference referenceOf(ValueBytes bytes) {
        return new Stored.Reference(bytes.id(), bytes.length(), bytes.storeChecksum(), bytes.checksum());
    }

    /** Inline bytes must fit a record. */
    public static Stored recordOf(ValueBytes bytes) {
        Payload inline = bytes.inline();
        return inline != null ? new Stored.Inline(inline) : referenceOf(bytes);
    }

    public static ValueBytes bytesOf(Stored.Reference value) {
        return ValueBytes.inStore(value.id(), value.length(), value.digest(), value.checksum());
    }

    /** For what a rank has just sealed, which is in one store. It begins as no encoded value does. */
    public static Payload pack(Location sealed) {
        ValueBytes bytes = sealed.bytes();
        return Payload.of(ByteBuffer.allocate(Short.BYTES + LOCATION_BYTES)
                .putShort(Short.MIN_VALUE)
                .putLong(bytes.id())
                .putLong(bytes.length())
                .putLong(bytes.checksum())
                .putLong(bytes.storeChecksum())
                .putLong(sealed.stores().get(0))
                .array());
    }

    /** Tells what {@link #pack} made from an encoded value. */
    public static boolean isPacked(Payload payload) {
        return payload.length() == Short.BYTES + LOCATION_BYTES
                && Texts.unpack(payload).getShort() == Short.MIN_VALUE;
    }

    public static Location unpack(Payload packed) {
        ByteBuffer in = Texts.unpack(packed).position(Short.BYTES);
        return Location.inStore(
                ValueBytes.inStore(in.getLong(), in.getLong(), in.getLong(), in.getLong()), in.getLong());
    }
}
