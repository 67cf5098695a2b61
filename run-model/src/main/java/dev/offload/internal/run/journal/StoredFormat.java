package dev.offload.internal.run.journal;

import dev.offload.internal.recovery.Payload;
import dev.offload.internal.store.objects.BlobRef;
import java.nio.ByteBuffer;

/** The bytes of a value inside a record. */
final class StoredFormat implements Stored.Handler<ByteBuffer> {
    private static final byte NOT_KEPT = 0;
    private static final byte INLINE = 1;
    private static final byte IN_BLOB = 2;
    private static final byte DIGEST_ONLY = 3;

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
    public ByteBuffer onNotKept(long digest) {
        return digest == 0 ? out.put(NOT_KEPT) : out.put(DIGEST_ONLY).putLong(digest);
    }
}
