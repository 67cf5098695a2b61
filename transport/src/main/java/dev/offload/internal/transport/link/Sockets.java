package dev.offload.internal.transport.link;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import jdk.net.ExtendedSocketOptions;

/** TCP between the processes of a run, outside MPI. */
public final class Sockets {
    private static final int LEAST_PROBES = 3;

    // Within what Linux takes.
    private static final int MOST_PROBES = 100;
    private static final int MOST_IDLE_SECONDS = 32_767;

    private Sockets() {}

    /** Goes past any proxy that the program has for its own traffic. */
    public static Socket connect(InetSocketAddress address, int timeoutMillis) throws IOException {
        Socket socket = new Socket(Proxy.NO_PROXY);
        socket.setTcpNoDelay(true);
        socket.connect(address, timeoutMillis);
        return socket;
    }

    /**
     * Ends the connection once the other node has not answered for about twice this long. The kernel answers for a
     * process that is only paused.
     */
    public static void endIfCutOff(Socket socket, int idleSeconds) throws IOException {
        socket.setKeepAlive(true);
        socket.setOption(ExtendedSocketOptions.TCP_KEEPIDLE, Math.min(idleSeconds, MOST_IDLE_SECONDS));
        socket.setOption(ExtendedSocketOptions.TCP_KEEPINTERVAL, 1);
        socket.setOption(
                ExtendedSocketOptions.TCP_KEEPCOUNT, Math.min(MOST_PROBES, Math.max(LEAST_PROBES, idleSeconds)));
    }
}
