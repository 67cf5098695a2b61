package dev.offload.internal.values.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.offload.internal.values.StoreAddress;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/**
 * Has both ends of a TCP connection prove that they have the run's token, without sending it. The caller goes first,
 * so that a stranger gets nothing but a random number. A proof holds for one store and one pair of challenges.
 */
public final class Handshake {
    private static final String ALGORITHM = "HmacSHA256";
    private static final int BYTES = 32;
    private static final byte BY_CALLER = 1;
    private static final byte BY_STORE = 2;

    private final SecureRandom random = new SecureRandom();
    private final byte[] token;

    public Handshake(String token) {
        this.token = token.getBytes(UTF_8);
    }

    public Wire connect(StoreAddress store, long timeoutMillis) throws IOException {
        Wire wire = Wire.connect(new InetSocketAddress(store.host(), store.port()), timeoutMillis);
        try {
            byte[] stores = receive(wire);
            byte[] callers = challenge();
            wire.write(ByteBuffer.allocate(2 * BYTES)
                    .put(callers)
                    .put(proof(BY_CALLER, store.id(), stores, callers))
                    .flip());
            require(receive(wire), proof(BY_STORE, store.id(), stores, callers));
            return wire;
        } catch (IOException e) {
            wire.close();
            throw e;
        }
    }

    public void accept(Wire wire, long storeId) throws IOException {
        byte[] stores = challenge();
        wire.write(ByteBuffer.wrap(stores));
        byte[] callers = receive(wire);
        require(receive(wire), proof(BY_CALLER, storeId, stores, callers));
        wire.write(ByteBuffer.wrap(proof(BY_STORE, storeId, stores, callers)));
    }

    private byte[] challenge() {
        byte[] challenge = new byte[BYTES];
        random.nextBytes(challenge);
        return challenge;
    }

    private byte[] proof(byte by, long storeId, byte[] stores, byte[] callers) {
        try {
            Mac mac = Mac.getInstance(ALGORITHM);
            mac.init(new SecretKeySpec(token, ALGORITHM));
            mac.update(
                    ByteBuffer.allocate(1 + Long.BYTES).put(by).putLong(storeId).flip());
            mac.update(stores);
            return mac.doFinal(callers);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every JDK has " + ALGORITHM, e);
        }
    }

    private static byte[] receive(Wire wire) throws IOException {
        return wire.read(ByteBuffer.allocate(BYTES)).array();
    }

    private static void require(byte[] given, byte[] expected) throws IOException {
        if (!MessageDigest.isEqual(given, expected)) {
            throw new IOException("the other end lacks the run's token");
        }
    }
}
