package dev.offload.internal.run.journal;

import dev.offload.internal.recovery.Payload;
import dev.offload.internal.store.objects.BlobRef;

/** How a record holds a value. */
public sealed interface Stored {
    record Inline(Payload bytes) implements Stored {}

    record InBlob(BlobRef blob) implements Stored {}

    /** The task opted out of keeping its result. The digest is 0 if there is none. */
    record NotKept(long digest) implements Stored {}
}
