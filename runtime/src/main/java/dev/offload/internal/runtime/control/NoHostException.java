package dev.offload.internal.runtime.control;

/** An order found no host, or lost it before the answer. The same order may succeed later, or on another node. */
public final class NoHostException extends Exception {
    NoHostException(String message) {
        super(message);
    }
}
