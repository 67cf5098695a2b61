package dev.offload.internal.runtime.multihost;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;

/** What a host tells the {@link Hub}. */
sealed interface ToHub {
    interface Handler {
        void onWantTurn(int request);

        void onPassTurn();

        void onArrived(Arrival arrival);
    }

    enum Kind {
        WANT_TURN,
        PASS_TURN,
        ARRIVED
    }

    void accept(Handler handler);

    void writeTo(DataOutputStream out) throws IOException;

    static ToHub readFrom(DataInputStream in) throws IOException {
        return switch (Kind.valueOf(in.readUTF())) {
            case WANT_TURN -> new WantTurn(in.readInt());
            case PASS_TURN -> new PassTurn();
            case ARRIVED -> new Arrived(Arrival.readFrom(in));
        };
    }

    /** Queue this host for a turn to spawn. The number tells this request from earlier ones. */
    record WantTurn(int request) implements ToHub {
        @Override
        public void accept(Handler handler) {
            handler.onWantTurn(request);
        }

        @Override
        public void writeTo(DataOutputStream out) throws IOException {
            out.writeUTF(Kind.WANT_TURN.name());
            out.writeInt(request);
        }
    }

    /** The turn is over, or no longer wanted. */
    record PassTurn() implements ToHub {
        @Override
        public void accept(Handler handler) {
            handler.onPassTurn();
        }

        @Override
        public void writeTo(DataOutputStream out) throws IOException {
            out.writeUTF(Kind.PASS_TURN.name());
        }
    }

    /** This host waits at a barrier. */
    record Arrived(Arrival arrival) implements ToHub {
        @Override
        public void accept(Handler handler) {
            handler.onArrived(arrival);
        }

        @Override
        public void writeTo(DataOutputStream out) throws IOException {
            out.writeUTF(Kind.ARRIVED.name());
            arrival.writeTo(out);
        }
    }
}
