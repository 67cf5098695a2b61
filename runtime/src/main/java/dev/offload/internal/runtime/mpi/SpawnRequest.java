package dev.offload.internal.runtime.mpi;

import dev.offload.internal.settings.Transport;
import java.util.List;

/** A rank to start. */
public record SpawnRequest(String node, List<String> command, Transport transport) {}
