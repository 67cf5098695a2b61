package dev.offload.internal.runtime.multihost;

import dev.offload.internal.common.concurrent.Daemons;
import dev.offload.internal.transport.link.Sockets;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.Socket;
import java.util.function.Consumer;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.io.function.IOFunction;

/** One end of the TCP connection between a host and the hub. Its end means that the other side is gone. */
final class HubSocket {
    private static final int KEEPALIVE_SECONDS = 10;

    private final Socket socket;
    private final DataInputStream in;
    private final DataOutputStream out;

    HubSocket(Socket socket) throws IOException {
        this.socket = socket;
        socket.setTcpNoDelay(true);
        Sockets.endIfCutOff(socket, KEEPALIVE_SECONDS);
        in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
        out = new DataOutputStream(new BufferedOutputStream(socket.getOutputStream()));
    }

    <M> void listen(IOFunction<DataInputStream, M> reader, Consumer<M> onMessage, Runnable onEnd) {
        Daemons.start("offload-hosts", () -> {
            try {
                while (true) {
                    onMessage.accept(reader.apply(in));
                }
            } catch (IOException ended) {
                onEnd.run();
            }
        });
    }

    synchronized void send(IOConsumer<DataOutputStream> writer) {
        try {
            writer.accept(out);
            out.flush();
        } catch (IOException e) {
            // So that the listener reports it.
            close();
        }
    }

    void close() {
        IOUtils.closeQuietly(socket);
    }
}
