package dev.offload.internal.run.journal;

import dev.offload.internal.recovery.Payload;
import dev.offload.internal.store.objects.BlobRef;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.TreeMap;

/** The bytes of a value inside a record. */
final class StoredFormat implements Stored.Handler<ByteBuffer> {
    private static final byte NOT_KEPT = 0;
    private static final byte INLINE = 1;
    private static final byte IN_BLOB = 2;
    private static final byte DIGEST_ONLY = 3;
    private static final byte REFERENCE = 4;
    private static final byte MEMBERS = 5;

    private final ByteBuffer out;

    StoredFormat(ByteBuffer out) {
        this.out = out;
    }

    static Stored read(ByteBuffer in) {
        return switch (in.get()) {
            case INLINE -> {
                byte[] bytes = new byte[in.getInt()];
                in.get(bytes);
                yield new Stored.Inline(Payload.of(bytes));
            }
            case IN_BLOB -> new Stored.InBlob(new BlobRef(in.getInt(), in.getLong(), in.getLong(), in.getInt()));
            case REFERENCE -> getReference(in);
            case MEMBERS -> {
                Stored small = read(in);
                Map<Integer, Stored.Reference> large = new TreeMap<>();
                for (int left = in.getInt(); left > 0; left--) {
                    large.put(in.getInt(), getReference(in));
                }
                yield new Stored.Members(small, large);
            }
            case DIGEST_ONLY -> new Stored.NotKept(in.getLong());
            default -> new Stored.NotKept(0);
        };
    }

    @Override
    public ByteBuffer onInline(Payload bytes) {
        out.put(INLINE).putInt((int) bytes.length());
        bytes.chunks().forEach(out::put);
        return out;
    }

    @Override
    public ByteBuffer onBlob(BlobRef blob) {
        return out.put(IN_BLOB)
                .putInt(blob.segment())
                .putLong(blob.number())
                .putLong(blob.length())
                .putInt(blob.crc());
    }

    @Override
    public ByteBuffer onReference(Stored.Reference value) {
        return putReference(out.put(REFERENCE), value);
    }

    @Override
    public ByteBuffer onMembers(Stored.Members result) {
        out.put(MEMBERS);
        result.small().accept(this).putInt(result.large().size());
        result.large().forEach((member, value) -> putReference(out.putInt(member), value));
        return out;
    }

    @Override
    public ByteBuffer onNotKept(long digest) {
        return digest == 0 ? out.put(NOT_KEPT) : out.put(DIGEST_ONLY).putLong(digest);
    }

    private static ByteBuffer putReference(ByteBuffer out, Stored.Reference value) {
        return out.putLong(value.id())
                .putLong(value.length())
                .putLong(value.checksum())
                .putLong(value.digest());
    }

    private static Stored.Reference getReference(ByteBuffer in) {
        return new Stored.Reference(in.getLong(), in.getLong(), in.getLong(), in.getLong());
    }
}
