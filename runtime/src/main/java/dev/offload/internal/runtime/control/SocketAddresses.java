package dev.offload.internal.runtime.control;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;

/** Gives a socket an address that the kernel takes, however deep its folder is. */
final class SocketAddresses {
    /** Linux takes 107 and macOS 103. */
    private static final int LONGEST_BYTES = 100;

    private static final String PREFIX = "offload-socket-";

    interface Use {
        void with(UnixDomainSocketAddress address) throws IOException;
    }

    private SocketAddresses() {}

    /** A long path goes through a link in a private temporary folder, which lasts only for the call. */
    static void use(Path socket, Use use) throws IOException {
        if (fits(socket)) {
            use.with(UnixDomainSocketAddress.of(socket));
            return;
        }
        Path temporary = Path.of(System.getProperty("java.io.tmpdir"));
        Path longest = temporary.resolve(PREFIX + Long.MIN_VALUE).resolve("l").resolve(socket.getFileName());
        Path folder = Files.createTempDirectory(fits(longest) ? temporary : Path.of("/tmp"), PREFIX);
        Path link = folder.resolve("l");
        try {
            Files.createSymbolicLink(link, socket.toAbsolutePath().getParent());
            use.with(UnixDomainSocketAddress.of(link.resolve(socket.getFileName())));
        } finally {
            Files.deleteIfExists(link);
            Files.delete(folder);
        }
    }

    private static boolean fits(Path path) {
        return path.toString().getBytes(UTF_8).length <= LONGEST_BYTES;
    }
}
