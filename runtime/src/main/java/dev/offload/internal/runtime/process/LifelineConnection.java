package dev.offload.internal.runtime.process;

import dev.offload.internal.runtime.process.setup.Hello;
import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.function.Consumer;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** The host's end of one connection to the lifeline. It never blocks. */
final class LifelineConnection {
    /** Takes what it can of the bytes that have come. */
    interface Reader {
        void onBytes(ByteBuffer bytes);

        default void onClosed() {}
    }

    private final SocketChannel channel;
    private final SelectionKey key;
    /** Until the token is checked, no more than a hello is read. */
    final ByteBuffer received = ByteBuffer.allocate(1024).limit(Hello.BYTES);

    @Nullable
    Reader reader;

    LifelineConnection(SocketChannel channel, Selector selector) throws IOException {
        this.channel = channel;
        key = channel.configureBlocking(false).register(selector, SelectionKey.OP_READ, this);
    }

    /** Takes the connection away from the host's loop, for a thread that may block on it. */
    Reader handOver(Consumer<Socket> taker) {
        key.cancel();
        try {
            channel.configureBlocking(true);
        } catch (IOException e) {
            close();
        }
        taker.accept(channel.socket());
        return bytes -> {};
    }

    /** False at the end of the stream. */
    boolean fill() {
        try {
            return channel.read(received) >= 0;
        } catch (IOException reset) {
            return false;
        }
    }

    /** For any thread. A peer that is gone is found out by reading, and one that takes nothing by its silence. */
    synchronized void send(ByteBuffer message) {
        try {
            channel.write(message);
            if (message.hasRemaining()) {
                hangUp();
            }
        } catch (IOException gone) {
            // See above.
        }
    }

    /** Closes our direction only, so that the end of the other still tells when the peer has gone. */
    void hangUp() {
        try {
            channel.shutdownOutput();
        } catch (IOException gone) { // Then it needs no telling.
        }
    }

    void close() {
        IOUtils.closeQuietly(channel);
    }
}
