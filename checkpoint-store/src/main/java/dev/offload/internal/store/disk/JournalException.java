package dev.offload.internal.store.disk;

/** The store cannot go on. The message is for the user: what happened, to which path, and what to do. */
public class JournalException extends RuntimeException {
    public JournalException(String message) {
        super(message);
    }

    public JournalException(String message, Throwable cause) {
        super(message, cause);
    }
}
