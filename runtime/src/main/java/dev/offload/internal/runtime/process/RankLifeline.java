package dev.offload.internal.runtime.process;

import dev.offload.internal.runtime.wire.Daemons;
import dev.offload.internal.runtime.wire.Signal;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import jdk.net.ExtendedSocketOptions;

/** A rank's end of the lifeline. Its thread answers the host whatever the task is doing, and allocates nothing. */
final class RankLifeline implements Signal.Receiver {
    private static final int CONNECT_TIMEOUT_MILLIS = 10_000;
    private static final int KEEPALIVE_PROBES = 3;
    private static final int MOST_KEEPALIVE_SECONDS = 32_767;

    private final InputStream in;
    private final OutputStream out;
    private final ByteBuffer sending = ByteBuffer.allocate(Signal.FRAME_BYTES);
    private final ByteBuffer receiving = ByteBuffer.allocate(Signal.FRAME_BYTES);

    RankLifeline(InetSocketAddress host, byte[] hello, int timeoutSeconds) throws IOException {
        Socket socket = new Socket(java.net.Proxy.NO_PROXY);
        socket.setTcpNoDelay(true);
        // A paused host's kernel still answers these probes, so they find only a cut link or a dead node.
        socket.setKeepAlive(true);
        socket.setOption(ExtendedSocketOptions.TCP_KEEPIDLE, Math.min(timeoutSeconds, MOST_KEEPALIVE_SECONDS));
        socket.setOption(ExtendedSocketOptions.TCP_KEEPINTERVAL, 1);
        socket.setOption(ExtendedSocketOptions.TCP_KEEPCOUNT, KEEPALIVE_PROBES);
        socket.connect(host, CONNECT_TIMEOUT_MILLIS);
        in = socket.getInputStream();
        out = socket.getOutputStream();
        out.write(hello);
    }

    /** Ends this process at once. The keeper would end its children, but may be dead too. */
    static void halt() {
        try {
            ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
        } finally {
            Runtime.getRuntime().halt(0);
        }
    }

    void listen(Signal.Receiver receiver) {
        Daemons.start("offload-lifeline", () -> {
            try {
                while (in.readNBytes(receiving.clear().array(), 0, Signal.FRAME_BYTES) == Signal.FRAME_BYTES) {
                    Signal.deliver(receiving, receiver);
                }
            } catch (IOException hostIsGone) {
                // As at the end of the stream.
            } finally {
                halt();
            }
        });
    }

    @Override
    public synchronized void on(Signal signal, long first, long second) {
        signal.writeTo(sending.clear(), first, second);
        try {
            out.write(sending.array());
        } catch (IOException hostIsGone) {
            halt();
        }
    }
}
