package dev.offload.internal.common.nodes;

import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The IPv4 addresses whose first {@code length} bits are those of {@code bits}. */
public record Subnet(int bits, int length) {
    private static final String BYTE = "(25[0-5]|2[0-4]\\d|1?\\d?\\d)";
    private static final Pattern TEXT =
            Pattern.compile(String.join("\\.", BYTE, BYTE, BYTE, BYTE) + "/(3[0-2]|[12]?\\d)");

    public Subnet {
        bits &= (int) (-1L << (Integer.SIZE - length));
    }

    public static Subnet around(InetAddress address, int length) {
        return new Subnet(ByteBuffer.wrap(address.getAddress()).getInt(), length);
    }

    /** Empty unless it is like {@code 10.1.0.0/16}. */
    public static Optional<Subnet> parse(String text) {
        Matcher parts = TEXT.matcher(text);
        if (!parts.matches()) {
            return Optional.empty();
        }
        int bits = 0;
        for (int i = 1; i <= Integer.BYTES; i++) {
            bits = (bits << Byte.SIZE) | Integer.parseInt(parts.group(i));
        }
        return Optional.of(new Subnet(bits, Integer.parseInt(parts.group(Integer.BYTES + 1))));
    }

    boolean contains(InetAddress address) {
        return around(address, length).equals(this);
    }

    @Override
    public String toString() {
        return (bits >>> 24) + "." + ((bits >> 16) & 255) + "." + ((bits >> 8) & 255) + "." + (bits & 255) + "/"
                + length;
    }
}
