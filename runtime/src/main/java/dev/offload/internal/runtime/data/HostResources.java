package dev.offload.internal.runtime.data;

import dev.offload.internal.common.concurrent.Daemons;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;

/**
 * The memory and the threads that a host has for data. Each executor must run its work in order, one piece at a time.
 *
 * @param heapBytes the budgets for arguments and versions are shares of this
 * @param data runs what a record, an attempt or an answer is waiting for
 * @param storedCopies writes and deletes the residents' stored copies, which would keep results waiting
 */
public record HostResources(long heapBytes, Executor data, Executor storedCopies) {
    /** Each thread starts with its first job. */
    public static HostResources ofThisJvm() {
        return new HostResources(
                Runtime.getRuntime().maxMemory(), thread("offload-data"), thread("offload-stored-copies"));
    }

    private static Executor thread(String name) {
        return Executors.newSingleThreadExecutor(work -> Daemons.create(name, work));
    }
}
