package dev.offload.internal.runtime.multihost;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** What the {@link Hub} tells a host. */
sealed interface FromHub {
    interface Handler {
        void onTurn(int request);

        void onAllArrived(List<Arrival> arrivals);

        void onHostLost(int host);
    }

    enum Kind {
        TURN,
        ALL_ARRIVED,
        HOST_LOST
    }

    void accept(Handler handler);

    void writeTo(DataOutputStream out) throws IOException;

    static FromHub readFrom(DataInputStream in) throws IOException {
        return switch (Kind.valueOf(in.readUTF())) {
            case TURN -> new Turn(in.readInt());
            case ALL_ARRIVED -> new AllArrived(readArrivals(in));
            case HOST_LOST -> new HostLost(in.readInt());
        };
    }

    private static List<Arrival> readArrivals(DataInputStream in) throws IOException {
        List<Arrival> arrivals = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            arrivals.add(Arrival.readFrom(in));
        }
        return List.copyOf(arrivals);
    }

    /** That request for a turn to spawn is granted. */
    record Turn(int request) implements FromHub {
        @Override
        public void accept(Handler handler) {
            handler.onTurn(request);
        }

        @Override
        public void writeTo(DataOutputStream out) throws IOException {
            out.writeUTF(Kind.TURN.name());
            out.writeInt(request);
        }
    }

    /** Every host is at a barrier, or has ended. The arrivals are in the order of the hosts. */
    record AllArrived(List<Arrival> arrivals) implements FromHub {
        @Override
        public void accept(Handler handler) {
            handler.onAllArrived(arrivals);
        }

        @Override
        public void writeTo(DataOutputStream out) throws IOException {
            out.writeUTF(Kind.ALL_ARRIVED.name());
            out.writeInt(arrivals.size());
            for (Arrival arrival : arrivals) {
                arrival.writeTo(out);
            }
        }
    }

    /** That host is gone. */
    record HostLost(int host) implements FromHub {
        @Override
        public void accept(Handler handler) {
            handler.onHostLost(host);
        }

        @Override
        public void writeTo(DataOutputStream out) throws IOException {
            out.writeUTF(Kind.HOST_LOST.name());
            out.writeInt(host);
        }
    }
}
