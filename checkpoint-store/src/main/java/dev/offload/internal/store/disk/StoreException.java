package dev.offload.internal.store.disk;

/** The store cannot go on. The message is for the user: what happened, to which path, and what to do. */
public class StoreException extends RuntimeException {
    public StoreException(String message) {
        super(message);
    }

    public StoreException(String message, Throwable cause) {
        super(message, cause);
    }
}
