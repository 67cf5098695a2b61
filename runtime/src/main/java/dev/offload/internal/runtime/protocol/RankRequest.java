package dev.offload.internal.runtime.protocol;

import dev.offload.internal.recovery.Payload;
import dev.offload.internal.runtime.protocol.MessageHeader.Kind;
import java.nio.ByteBuffer;
import java.util.List;

/** What the ring to a rank carries besides tasks. It is never recalled. The rank gets it as one of the {@link MessagesToRank}. */
public sealed interface RankRequest {
    /** For {@link MessageHeader} alone. */
    void writeHeader(ByteBuffer out);

    /** What follows the header. */
    default List<Payload> parts() {
        return List.of();
    }

    /** Free a version of a resident. */
    record DropVersion(long version) implements RankRequest {
        @Override
        public void writeHeader(ByteBuffer out) {
            MessageHeader.begin(Kind.DROP_VERSION, parts().size(), out).putLong(version);
        }
    }

    /** Take a version that comes without a task. {@code plan} is a packed {@link TaskPlan}. */
    record InstallVersion(Payload plan) implements RankRequest {
        @Override
        public void writeHeader(ByteBuffer out) {
            MessageHeader.begin(Kind.INSTALL_VERSION, parts().size(), out);
        }

        @Override
        public List<Payload> parts() {
            return List.of(plan);
        }
    }

    /** Start the node's store, and say which it is. */
    record OpenStore() implements RankRequest {
        @Override
        public void writeHeader(ByteBuffer out) {
            MessageHeader.begin(Kind.OPEN_STORE, 0, out);
        }
    }

    /** A task that the attempt called has ended. {@code outcome} is an encoded {@link ChildOutcome}. */
    record ChildEnded(long attempt, Payload outcome, Payload result) implements RankRequest {
        @Override
        public void writeHeader(ByteBuffer out) {
            MessageHeader.begin(Kind.CHILD_ENDED, parts().size(), out).putLong(attempt);
        }

        @Override
        public List<Payload> parts() {
            return List.of(outcome, result);
        }
    }

    /** Answers {@link AttemptRequest.Room}. */
    record Room(long attempt, boolean hasRoom) implements RankRequest {
        @Override
        public void writeHeader(ByteBuffer out) {
            MessageHeader.begin(Kind.ROOM, parts().size(), out).putLong(attempt).put((byte) (hasRoom ? 1 : 0));
        }
    }
}
