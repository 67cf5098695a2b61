package dev.offload.internal.runtime.mpi;

import dev.offload.internal.common.settings.Transport;
import java.util.List;

/** A rank to start. {@code onNoSharedMemory} runs on the MPI thread, if the rank has to do without. */
public record SpawnRequest(
        int number, String node, List<String> command, Transport transport, Runnable onNoSharedMemory) {}
