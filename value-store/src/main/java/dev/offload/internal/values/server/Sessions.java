package dev.offload.internal.values.server;

import dev.offload.internal.values.core.Store;
import dev.offload.internal.values.core.StoreCalls;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;

/** The sessions of a store's clients. A client has a connection for each of its threads, and ends with the last. */
final class Sessions {
    static final class Session {
        final long number;
        final StoreCalls calls;
        private int connections;

        private Session(long number, StoreCalls calls) {
            this.number = number;
            this.calls = calls;
        }
    }

    private final Store store;
    private final Map<Long, Session> open = new HashMap<>();

    /** From a random point, so that a client of an earlier store is not taken for one of this. */
    private long lastNumber;

    Sessions(Store store) {
        this.store = store;
        lastNumber = store.address().id() >>> 2;
    }

    /** With 0, a new one. */
    synchronized Session join(long number) throws IOException {
        Session session = number == 0 ? new Session(++lastNumber, store.openSession()) : open.get(number);
        if (session == null) {
            throw new IOException("the session has ended");
        }
        open.put(session.number, session);
        session.connections++;
        return session;
    }

    synchronized void leave(Session session) {
        if (--session.connections == 0) {
            open.remove(session.number);
            session.calls.close();
        }
    }
}
