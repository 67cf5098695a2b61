package dev.offload.internal.runtime.host;

import dev.offload.internal.runtime.protocol.SignalsToRank;
import java.lang.reflect.Proxy;
import java.util.stream.Stream;

/** One of the {@link SignalsToRank} as a value, for the simulated ranks. */
enum Signal {
    WAKE("wake"),
    PING("ping"),
    RECALL("recall"),
    STOP("cancel"),
    SAVED("saved"),
    GO("goOn"),
    SAVE_WANTED("saveWanted"),
    ROLL_CALL("rollCall"),
    ASK_ITERATION("askIteration"),
    SAVE_AT("checkpointAt"),
    YIELD_AT("yieldAt"),
    FETCH("fetch"),
    QUIT("quit");

    interface Receiver {
        void on(Signal signal, long first, long second);
    }

    private final String method;

    Signal(String method) {
        this.method = method;
    }

    static SignalsToRank sentTo(Receiver receiver) {
        return (SignalsToRank) Proxy.newProxyInstance(
                Signal.class.getClassLoader(), new Class<?>[] {SignalsToRank.class}, (proxy, called, arguments) -> {
                    Signal signal = Stream.of(values())
                            .filter(each -> each.method.equals(called.getName()))
                            .findFirst()
                            .orElseThrow();
                    receiver.on(signal, numberAt(arguments, 0), numberAt(arguments, 1));
                    return null;
                });
    }

    private static long numberAt(Object[] arguments, int index) {
        if (arguments == null || index >= arguments.length) {
            return 0;
        }
        return arguments[index] instanceof Boolean flag ? (flag ? 1 : 0) : (Long) arguments[index];
    }
}
