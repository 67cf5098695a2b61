package dev.offload.internal.runtime.multihost;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.offload.internal.transport.link.Sockets;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.Arrays;

/** Where the hub listens, and the secret that it asks for. It reaches the other hosts through MPI. */
record HubAddress(String node, int port, String token) {
    static final int BYTES = 512;

    static HubAddress fromBytes(byte[] bytes) {
        String[] words = new String(bytes, UTF_8).trim().split(" ", 3);
        return new HubAddress(words[0], Integer.parseInt(words[1]), words[2]);
    }

    byte[] toBytes() {
        return Arrays.copyOf((node + " " + port + " " + token).getBytes(UTF_8), BYTES);
    }

    Socket connect(int host, Duration limit) throws IOException {
        int limitMillis = (int) Math.min(limit.toMillis(), Integer.MAX_VALUE);
        Socket socket = Sockets.connect(new InetSocketAddress(node, port), limitMillis);
        byte[] secret = token.getBytes(UTF_8);
        socket.getOutputStream()
                .write(ByteBuffer.allocate(secret.length + Integer.BYTES)
                        .put(secret)
                        .putInt(host)
                        .array());
        return socket;
    }

    /** Which host is calling, or -1 for a caller without the token. */
    int identify(InputStream caller) throws IOException {
        byte[] secret = token.getBytes(UTF_8);
        return MessageDigest.isEqual(secret, caller.readNBytes(secret.length))
                ? new DataInputStream(caller).readInt()
                : -1;
    }
}
