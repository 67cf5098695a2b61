package dev.offload.internal.values.wire;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.SocketTimeoutException;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.net.UnixDomainSocketAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.nio.channels.CancelledKeyException;
import java.nio.channels.ClosedSelectorException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import jdk.net.ExtendedSocketOptions;
import org.jspecify.annotations.Nullable;

/** A socket whose waits have a deadline, and which an interrupt does not close. */
public final class Wire implements AutoCloseable {
    public static final long FOR_EVER = Long.MAX_VALUE;

    /** Silence is counted in waits of this length, so that a pause of this process is not held against the other. */
    private static final long SLICE_MILLIS = 100;

    private final SocketChannel channel;
    private final Selector readable;
    private final Selector writable;
    private volatile long timeoutMillis;

    /** Closes the channel if it fails. */
    public Wire(SocketChannel channel, long timeoutMillis) throws IOException {
        this.channel = channel;
        this.timeoutMillis = timeoutMillis;
        Selector first = null;
        try {
            readable = first = Selector.open();
            writable = Selector.open();
        } catch (IOException e) {
            closeQuietly(channel, first);
            throw e;
        }
        channel.configureBlocking(false);
        channel.register(readable, SelectionKey.OP_READ);
        channel.register(writable, channel.isConnected() ? SelectionKey.OP_WRITE : SelectionKey.OP_CONNECT);
        if (channel.supportedOptions().contains(StandardSocketOptions.TCP_NODELAY)) {
            channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
        }
    }

    public static Wire connect(SocketAddress address, long timeoutMillis) throws IOException {
        if (address instanceof InetSocketAddress remote && remote.isUnresolved()) {
            throw new UnknownHostException("the name " + remote.getHostString() + " is unknown");
        }
        SocketChannel channel = address instanceof UnixDomainSocketAddress
                ? SocketChannel.open(StandardProtocolFamily.UNIX)
                : SocketChannel.open();
        Wire wire = new Wire(channel, timeoutMillis);
        try {
            for (boolean done = channel.connect(address); !done; done = channel.finishConnect()) {
                wire.require(wire.writable);
            }
            channel.register(wire.writable, SelectionKey.OP_WRITE);
            return wire;
        } catch (IOException e) {
            wire.close();
            throw e;
        }
    }

    public void setTimeout(long millis) {
        timeoutMillis = millis;
    }

    /** For a local socket. */
    public boolean isToThisUser() throws IOException {
        return channel.getOption(ExtendedSocketOptions.SO_PEERCRED)
                .user()
                .equals(Files.getOwner(Path.of("/proc/self")));
    }

    public void send(FrameWriter frame) throws IOException {
        write(frame.finish());
    }

    public FrameReader receive() throws IOException {
        int length = read(ByteBuffer.allocate(Integer.BYTES)).flip().getInt();
        return new FrameReader(read(ByteBuffer.allocate(length)).flip());
    }

    public void write(ByteBuffer bytes) throws IOException {
        while (bytes.hasRemaining()) {
            if (channel.write(bytes) == 0) {
                require(writable);
            }
        }
    }

    /** Fills the buffer, and returns it. */
    public ByteBuffer read(ByteBuffer bytes) throws IOException {
        while (bytes.hasRemaining()) {
            int count = channel.read(bytes);
            if (count < 0) {
                throw new EOFException("the connection has closed");
            } else if (count == 0) {
                require(readable);
            }
        }
        return bytes;
    }

    /** False if nothing comes in time. */
    public boolean awaitBytes() throws IOException {
        return await(readable);
    }

    /** For a connection on which nothing is due. */
    public boolean hasClosed() {
        try {
            return channel.read(ByteBuffer.allocate(1)) != 0;
        } catch (IOException e) {
            return true;
        }
    }

    /** For any thread. */
    @Override
    public void close() {
        closeQuietly(channel, readable, writable);
    }

    private void require(Selector selector) throws IOException {
        if (!await(selector)) {
            throw new SocketTimeoutException("it has been silent for " + timeoutMillis + " ms");
        }
    }

    private boolean await(Selector selector) throws IOException {
        boolean interrupted = Thread.interrupted();
        try {
            for (long waited = 0; waited < timeoutMillis; ) {
                if (selector.select(key -> {}, timeoutMillis == FOR_EVER ? 0 : SLICE_MILLIS) > 0) {
                    return true;
                } else if (Thread.interrupted()) {
                    interrupted = true;
                } else {
                    waited += SLICE_MILLIS;
                }
            }
            return false;
        } catch (ClosedSelectorException | CancelledKeyException e) {
            throw new IOException("the connection has closed", e);
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private static void closeQuietly(@Nullable Closeable... all) {
        for (Closeable one : all) {
            try {
                if (one != null) {
                    one.close();
                }
            } catch (IOException closedAllTheSame) {
                // Nothing waits to be flushed.
            }
        }
    }
}
