package dev.offload.internal.runtime.multihost;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** What goes between a host and the {@link Hub}. */
record Message(Kind kind, int number, List<Arrival> statements) {
    enum Kind {
        /** To the hub: queue this host for a turn to spawn. The number tells this request from earlier ones. */
        WANT_TURN,
        /** From the hub: that request is granted. */
        TURN,
        /** To the hub: the turn is over, or no longer wanted. */
        PASS,
        /** To the hub: this host waits at a meeting, with its statement. */
        ARRIVED,
        /** From the hub: all are there, with their statements in order. */
        MET,
        /** From the hub: the host with this number is gone. */
        LOST
    }

    Message(Kind kind, int number) {
        this(kind, number, List.of());
    }

    static Message readFrom(DataInputStream in) throws IOException {
        Kind kind = Kind.valueOf(in.readUTF());
        int number = in.readInt();
        List<Arrival> statements = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            statements.add(new Arrival(Arrival.Barrier.valueOf(in.readUTF()), in.readUTF()));
        }
        return new Message(kind, number, statements);
    }

    void writeTo(DataOutputStream out) throws IOException {
        out.writeUTF(kind.name());
        out.writeInt(number);
        out.writeInt(statements.size());
        for (Arrival statement : statements) {
            out.writeUTF(statement.occasion().name());
            out.writeUTF(statement.text());
        }
        out.flush();
    }
}
