package dev.offload.internal.run.journal;

import dev.offload.internal.recovery.Payload;
import dev.offload.internal.store.objects.BlobRef;
import java.util.Map;

/** How a record holds a value. */
public sealed interface Stored {
    interface Handler<R> {
        R onInline(Payload bytes);

        R onBlob(BlobRef blob);

        R onReference(Reference value);

        R onMembers(Members result);

        R onNotKept(long digest);
    }

    /** 0 for one that is not kept. */
    long length();

    <R> R accept(Handler<R> handler);

    record Inline(Payload bytes) implements Stored {
        @Override
        public long length() {
            return bytes.length();
        }

        @Override
        public <R> R accept(Handler<R> handler) {
            return handler.onInline(bytes);
        }
    }

    record InBlob(BlobRef blob) implements Stored {
        @Override
        public long length() {
            return blob.length();
        }

        @Override
        public <R> R accept(Handler<R> handler) {
            return handler.onBlob(blob);
        }
    }

    /**
     * Names a value that a node's store has made. The run's folder has it only if it was written behind.
     *
     * @param id negative for a former blob or snapshot, whose checksum is its CRC
     * @param digest equal for equal values, even where their bytes differ; 0 if it is not known
     */
    record Reference(long id, long length, long checksum, long digest) implements Stored {
        @Override
        public <R> R accept(Handler<R> handler) {
            return handler.onReference(this);
        }
    }

    /**
     * The result of a gang, of which some members have returned large values.
     *
     * @param small the list of all results, with null in place of those
     */
    record Members(Stored small, Map<Integer, Reference> large) implements Stored {
        @Override
        public long length() {
            return small.length()
                    + large.values().stream().mapToLong(Reference::length).sum();
        }

        @Override
        public <R> R accept(Handler<R> handler) {
            return handler.onMembers(this);
        }
    }

    /** The task opted out of keeping its result. The digest is 0 if there is none. */
    record NotKept(long digest) implements Stored {
        @Override
        public long length() {
            return 0;
        }

        @Override
        public <R> R accept(Handler<R> handler) {
            return handler.onNotKept(digest);
        }
    }
}
