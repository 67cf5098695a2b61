package dev.offload.internal.runtime.stored;

import dev.offload.internal.recovery.Location;
import dev.offload.internal.recovery.Payload;
import dev.offload.internal.recovery.ValueBytes;
import dev.offload.internal.run.journal.Texts;
import dev.offload.internal.values.SavedCopy;
import dev.offload.internal.values.Sources;
import dev.offload.internal.values.StoreAddress;
import dev.offload.internal.values.ValueRef;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** All that it takes to read a value: its bytes if they are inline, and else where a store can get them. */
public record LocatedValue(ValueBytes bytes, Sources sources) {
    private static final int MOST_BYTES_A_CHAR = 3;
    private static final int FIXED_BYTES = 48;

    public static LocatedValue of(ValueBytes bytes) {
        return new LocatedValue(bytes, Sources.NONE);
    }

    public ValueRef ref() {
        return References.refOf(bytes);
    }

    /** The same places, as the coordinator names them. */
    public Location location() {
        return new Location(
                bytes, sources.holders().stream().map(StoreAddress::id).toList(), sources.saved() != null);
    }

    /** A bound on what {@link #put} writes. */
    public int packedBytes() {
        int total = FIXED_BYTES
                + (bytes.inline() == null ? MOST_BYTES_A_CHAR * fileName().length() : (int) bytes.length());
        for (StoreAddress holder : sources.holders()) {
            total += packedBytesOf(holder);
        }
        return total;
    }

    public void put(ByteBuffer out) {
        out.putLong(bytes.id()).putLong(bytes.length()).putLong(bytes.checksum());
        Payload inline = bytes.inline();
        out.put((byte) (inline == null ? 0 : 1));
        if (inline != null) {
            inline.chunks().forEach(out::put);
            return;
        }
        out.putLong(bytes.storeChecksum()).putInt(sources.holders().size());
        sources.holders().forEach(holder -> putAddress(out, holder));
        Texts.put(out, fileName());
    }

    public static LocatedValue get(ByteBuffer in) {
        long id = in.getLong();
        long length = in.getLong();
        long checksum = in.getLong();
        if (in.get() != 0) {
            byte[] inline = new byte[(int) length];
            in.get(inline);
            return of(ValueBytes.inline(Payload.of(inline), checksum));
        }
        ValueBytes bytes = ValueBytes.inStore(id, length, checksum, in.getLong());
        List<StoreAddress> holders = new ArrayList<>();
        for (int left = in.getInt(); left > 0; left--) {
            holders.add(getAddress(in));
        }
        String file = Texts.get(in);
        SavedCopy saved = References.refOf(bytes).hasCrc32c()
                ? new SavedCopy.Raw(Path.of(file), 0)
                : new SavedCopy.WrittenBehind(Path.of(file));
        return new LocatedValue(bytes, new Sources(holders, file.isEmpty() ? null : saved));
    }

    public Payload pack() {
        ByteBuffer out = ByteBuffer.allocate(packedBytes());
        put(out);
        return Payload.of(Arrays.copyOf(out.array(), out.position()));
    }

    public static LocatedValue unpack(Payload packed) {
        return get(Texts.unpack(packed));
    }

    public static Payload packAddress(StoreAddress address) {
        ByteBuffer out = ByteBuffer.allocate(packedBytesOf(address));
        putAddress(out, address);
        return Payload.of(out.array());
    }

    public static StoreAddress getAddress(ByteBuffer in) {
        return new StoreAddress(in.getLong(), Texts.get(in), Texts.get(in), in.getInt());
    }

    private static void putAddress(ByteBuffer out, StoreAddress address) {
        Texts.put(out.putLong(address.id()), address.node());
        Texts.put(out, address.host());
        out.putInt(address.port());
    }

    private static int packedBytesOf(StoreAddress address) {
        return FIXED_BYTES
                + MOST_BYTES_A_CHAR * (address.node().length() + address.host().length());
    }

    private String fileName() {
        SavedCopy saved = sources.saved();
        return saved == null ? "" : saved.file().toString();
    }
}
