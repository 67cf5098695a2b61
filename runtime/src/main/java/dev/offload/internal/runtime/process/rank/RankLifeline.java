package dev.offload.internal.runtime.process.rank;

import dev.offload.internal.common.concurrent.Daemons;
import dev.offload.internal.runtime.protocol.SignalsToHost;
import dev.offload.internal.runtime.protocol.SignalsToHostCodec;
import dev.offload.internal.runtime.protocol.SignalsToRankCodec;
import dev.offload.internal.transport.link.Sockets;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.apache.commons.io.FileUtils;

/** A rank's end of the lifeline. Its thread answers the host whatever the task is doing, and allocates nothing. */
final class RankLifeline {
    private static final int CONNECT_TIMEOUT_MILLIS = 10_000;

    final SignalsToHost signals = new SignalsToHostCodec(this::send);

    private final InetSocketAddress host;
    private final Path scratch;
    private final List<Socket> sockets = new CopyOnWriteArrayList<>();
    private final InputStream in;
    private final OutputStream out;

    private volatile boolean quitting;

    RankLifeline(InetSocketAddress host, byte[] hello, Path scratch) throws IOException {
        this.host = host;
        this.scratch = scratch;
        Socket socket = connect(hello);
        in = socket.getInputStream();
        out = socket.getOutputStream();
    }

    /**
     * Ends the rank if the host's node stops answering TCP's keepalive probes, as a host that is only paused does not.
     * That takes a connection that stays silent: none are sent while data is unacknowledged.
     */
    void haltIfCutOff(byte[] hello, int timeoutSeconds) throws IOException {
        Socket socket = connect(hello);
        Sockets.endIfCutOff(socket, timeoutSeconds);
        haltAtEndOf(socket.getInputStream(), frame -> {});
    }

    void listen(Consumer<ByteBuffer> receiver) {
        haltAtEndOf(in, receiver);
    }

    /** A JVM's exit waits 0.3 s for any thread that is blocked in a read. The keeper still ends a rank that hangs. */
    void stopListening() throws IOException {
        quitting = true;
        for (Socket socket : sockets) {
            socket.shutdownInput();
        }
    }

    /** Ends this process at once. The keeper would clean up after it, but may be dead too. */
    void halt() {
        try {
            ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
            FileUtils.deleteQuietly(scratch.toFile());
        } finally {
            Runtime.getRuntime().halt(0);
        }
    }

    private void send(ByteBuffer frame) {
        try {
            out.write(frame.array(), frame.arrayOffset(), frame.remaining());
        } catch (IOException hostIsGone) {
            halt();
        }
    }

    Socket connect(byte[] hello) throws IOException {
        Socket socket = Sockets.connect(host, CONNECT_TIMEOUT_MILLIS);
        socket.getOutputStream().write(hello);
        sockets.add(socket);
        return socket;
    }

    private void haltAtEndOf(InputStream frames, Consumer<ByteBuffer> receiver) {
        ByteBuffer frame = ByteBuffer.allocate(SignalsToRankCodec.FRAME_BYTES);
        Daemons.start("offload-lifeline", () -> {
            try {
                while (frames.readNBytes(frame.clear().array(), 0, SignalsToRankCodec.FRAME_BYTES)
                        == SignalsToRankCodec.FRAME_BYTES) {
                    receiver.accept(frame);
                }
            } catch (IOException hostIsGone) {
                // As at the end of the stream.
            } finally {
                if (!quitting) {
                    halt();
                }
            }
        });
    }
}
