package dev.offload.internal.runtime.multihost;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;

/** A host at a barrier of all hosts: where it is in its program, and what it has to say there. */
record Arrival(Barrier barrier, String text) {
    enum Barrier {
        START("starts a runtime"),
        WITH_MPI("calls withMpi"),
        AFTER_MPI("returns from withMpi"),
        CHECKPOINT("calls checkpoint"),
        /** It stands for the host at every later barrier. */
        END("has ended");

        final String phrase;

        Barrier(String phrase) {
            this.phrase = phrase;
        }
    }

    static Arrival readFrom(DataInputStream in) throws IOException {
        return new Arrival(Barrier.valueOf(in.readUTF()), in.readUTF());
    }

    void writeTo(DataOutputStream out) throws IOException {
        out.writeUTF(barrier.name());
        out.writeUTF(text);
    }

    boolean isEnd() {
        return barrier == Barrier.END;
    }
}
