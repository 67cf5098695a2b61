package dev.offload.internal.runtime.process;

import dev.offload.internal.runtime.process.setup.Hello;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * The host's TCP server, outside MPI, to which each rank and its keeper connect. A closed connection means death, in
 * both directions. A connection without the run's token is dropped, and has no effect on the run.
 */
final class LifelineServer implements AutoCloseable {
    /** Past this many connections that have not said hello, the oldest is dropped. Ranks say it at once. */
    static final int MOST_UNIDENTIFIED = 128;

    /** Takes a connection that has shown the token, or returns null to refuse it. */
    interface Admission {
        LifelineConnection.@Nullable Reader admit(Hello hello, LifelineConnection line);
    }

    private final Selector selector = Selector.open();
    private final ServerSocketChannel server = ServerSocketChannel.open();
    private final Set<LifelineConnection> unidentified = new LinkedHashSet<>();
    private final byte[] token;
    private final Admission admission;

    LifelineServer(boolean loopbackOnly, byte[] token, Admission admission) throws IOException {
        this.token = token;
        this.admission = admission;
        server.bind(new InetSocketAddress(loopbackOnly ? InetAddress.getLoopbackAddress() : null, 0), 1024);
        server.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT);
    }

    int port() {
        return server.socket().getLocalPort();
    }

    /** Serves the connections that have news, and returns how many did. */
    int poll() {
        try {
            selector.selectNow();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        int served = selector.selectedKeys().size();
        if (served > 0) {
            selector.selectedKeys().forEach(this::serve);
            selector.selectedKeys().clear();
        }
        return served;
    }

    void awaitNews(long nanos) {
        try {
            selector.select(Math.max(1, TimeUnit.NANOSECONDS.toMillis(nanos)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void wake() {
        selector.wakeup();
    }

    @Override
    public void close() {
        selector.keys().forEach(key -> IOUtils.closeQuietly(key.channel()));
        IOUtils.closeQuietly(selector);
    }

    private void serve(SelectionKey key) {
        if (key.attachment() instanceof LifelineConnection line) {
            if (key.isValid()) {
                read(line);
            }
        } else {
            accept();
        }
    }

    private void accept() {
        SocketChannel channel = null;
        try {
            channel = server.accept();
            if (channel != null) {
                channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
                LifelineConnection line = new LifelineConnection(channel, selector);
                unidentified.add(line);
                read(line);
            }
        } catch (IOException goneAlready) {
            IOUtils.closeQuietly(channel);
        }
        if (unidentified.size() > MOST_UNIDENTIFIED) {
            drop(unidentified.iterator().next());
        }
    }

    private void read(LifelineConnection line) {
        boolean open = line.fill();
        LifelineConnection.Reader reader = line.reader;
        if (reader != null) {
            reader.onBytes(line.received.flip());
            line.received.compact();
        } else if (!line.received.hasRemaining()) {
            identify(line);
        }
        if (!open) {
            drop(line);
            if (reader != null) {
                reader.onClosed();
            }
        }
    }

    private void identify(LifelineConnection line) {
        Hello hello = Hello.check(line.received.array(), token);
        line.received.clear();
        line.reader = hello == null ? null : admission.admit(hello, line);
        unidentified.remove(line);
        if (line.reader == null) {
            line.close();
        }
    }

    private void drop(LifelineConnection line) {
        unidentified.remove(line);
        line.close();
    }
}
