package dev.offload.internal.runtime.command;

/** A command has not succeeded. The message is the rest of the sentence "task X ...". A stack would only show Offload. */
public final class CommandFailure extends RuntimeException {
    CommandFailure(String what) {
        super(what, null, false, false);
    }
}
