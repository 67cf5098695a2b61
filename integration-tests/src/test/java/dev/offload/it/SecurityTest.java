package dev.offload.it;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.internal.runtime.process.rank.RankMain;
import dev.offload.testkit.Harness;
import dev.offload.testkit.Mode;
import dev.offload.testkit.OffloadTest;
import dev.offload.testkit.Run;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Only the run's own processes may speak to it. */
class SecurityTest {
    @OffloadTest(modes = Mode.MPI)
    void strangersOnTheLifelineChangeNothingAndTheTokenStaysPrivate(Harness harness) throws Exception {
        Run run = Waiters.start(harness);

        List<String> command = commandLineOf(run.ranks().get(0));
        int main = command.indexOf(RankMain.class.getName());
        String token = Files.readString(Path.of(command.get(main + 1), "token"));
        int port = Integer.parseInt(command.get(main + 4));

        List<Socket> idle = new ArrayList<>();
        for (int i = 0; i < 300; i++) {
            idle.add(new Socket(InetAddress.getLoopbackAddress(), port));
        }
        for (String hello : List.of("0".repeat(32) + "K00000000000000000001", "x".repeat(53))) {
            try (Socket stranger = new Socket(InetAddress.getLoopbackAddress(), port)) {
                stranger.setSoTimeout(30_000);
                stranger.getOutputStream().write(hello.getBytes(US_ASCII));
                assertThat(stranger.getInputStream().read()).isEqualTo(-1);
            }
        }
        Work.waitingIn(harness.folder()).get(0).destroyForcibly();
        run.history().awaitRanksReplaced(1);

        assertThat(listeningAddresses(port)).singleElement().asString().endsWith("0100007F");
        assertThat(ProcessHandle.allProcesses().flatMap(process -> commandLineOf(process).stream()))
                .noneMatch(word -> word.contains(token));
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(harness.runFolder())))
                .isEqualTo("rwx------");
        assertThat(Waiters.finish(harness, run).awaitRanksLost(1).hostStarts()).isOne();
        for (Socket socket : idle) {
            socket.close();
        }
    }

    private static List<String> commandLineOf(ProcessHandle process) {
        try {
            return List.of(new String(Files.readAllBytes(Path.of("/proc/" + process.pid() + "/cmdline")), UTF_8)
                    .split("\0", 0));
        } catch (IOException ended) {
            return List.of();
        }
    }

    /** In the kernel's notation. */
    private static List<String> listeningAddresses(int port) throws IOException {
        Pattern listening = Pattern.compile(String.format(" (\\w+):%04X \\w+:0000 0A ", port));
        Path ipv6 = Path.of("/proc/net/tcp6");
        String table = Files.readString(Path.of("/proc/net/tcp")) + (Files.exists(ipv6) ? Files.readString(ipv6) : "");
        return listening.matcher(table).results().map(row -> row.group(1)).toList();
    }
}
