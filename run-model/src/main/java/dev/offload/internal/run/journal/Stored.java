package dev.offload.internal.run.journal;

import dev.offload.internal.recovery.Payload;
import dev.offload.internal.store.objects.BlobRef;

/** How a record holds a value. */
public sealed interface Stored {
    interface Handler<R> {
        R onInline(Payload bytes);

        R onBlob(BlobRef blob);

        R onNotKept(long digest);
    }

    /** How many bytes the journal keeps for it. */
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
