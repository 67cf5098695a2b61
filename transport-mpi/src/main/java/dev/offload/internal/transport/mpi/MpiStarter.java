package dev.offload.internal.transport.mpi;

import dev.offload.internal.transport.RankStarter;
import dev.offload.internal.transport.StartRequest;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** Prepares each {@link Spawn}. The MPI thread queues it once each of its ranks has been linked to. */
final class MpiStarter implements RankStarter<Spawn.Member> {
    private final MpiThread thread;

    MpiStarter(MpiThread thread) {
        this.thread = thread;
    }

    @Override
    public List<Spawn.Member> start(List<StartRequest> requests) {
        List<String> nodes = requests.stream().map(StartRequest::node).toList();
        Spawn spawn = new Spawn(requests.stream()
                .map(request -> new StartRequest(
                        request.number(),
                        request.node(),
                        SharedMemory.guardMember(request.command(), Collections.frequency(nodes, request.node()))))
                .toList());
        return IntStream.range(0, requests.size())
                .mapToObj(index -> new Spawn.Member(spawn, index))
                .toList();
    }

    @Override
    public long heartbeats() {
        return thread.heartbeats();
    }
}
