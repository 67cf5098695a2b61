package dev.offload.internal.transport;

import java.util.List;

/** A rank to start, with its command line. */
public record StartRequest(int number, String node, List<String> command) {
    public StartRequest {
        command = List.copyOf(command);
    }
}
