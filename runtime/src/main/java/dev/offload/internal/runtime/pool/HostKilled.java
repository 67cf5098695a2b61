package dev.offload.internal.runtime.pool;

/** Ends a host whose ranks are threads, in place of SIGKILL: it is thrown at the program's next use of the runtime. */
public final class HostKilled extends Error {
    public HostKilled() {
        super("the host was killed by an injected fault", null, false, false);
    }
}
