package dev.offload.internal.devices;

/** The message is one short clause: what was looked for, and what was missing. */
public final class NoDeviceException extends Exception {
    private static final long serialVersionUID = 1;

    public NoDeviceException(String message) {
        super(message);
    }
}
