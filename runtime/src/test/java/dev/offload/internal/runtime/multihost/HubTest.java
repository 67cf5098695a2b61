package dev.offload.internal.runtime.multihost;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.internal.runtime.multihost.Arrival.Barrier;
import java.io.IOException;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class HubTest {
    private final List<Socket> sockets = new ArrayList<>();
    private final List<HubClient> hosts = new ArrayList<>();
    private final BlockingQueue<Integer> losses = new LinkedBlockingQueue<>();
    private final BlockingQueue<Integer> due = new LinkedBlockingQueue<>();

    @BeforeEach
    void connectThreeHostsAfterOneWithoutTheToken() throws IOException {
        HubAddress address = HubAddress.fromBytes(new Hub(3, true).address().toBytes());
        HubAddress forged =
                new HubAddress(address.node(), address.port(), UUID.randomUUID().toString());
        forged.connect(0, Duration.ofMinutes(1)).close();
        for (int host = 0; host < 3; host++) {
            sockets.add(address.connect(host, Duration.ofMinutes(1)));
            hosts.add(new HubClient(sockets.get(host), losses::add));
        }
    }

    @AfterEach
    void hangUp() throws IOException {
        for (Socket socket : sockets) {
            socket.close();
        }
    }

    @Test
    void oneHostHasTheTurnAndOneThatWithdrawsIsPassedOver() throws InterruptedException {
        for (int host : List.of(2, 0, 1)) {
            assertThat(tryTake(host)).isFalse();
            passBarrier();
        }
        assertThat(due.take()).isEqualTo(2);
        assertThat(List.of(tryTake(0), tryTake(1), tryTake(2))).containsExactly(false, false, true);

        hosts.get(0).pass();
        passBarrier();
        hosts.get(2).pass();

        assertThat(due.take()).isEqualTo(1);
        assertThat(List.of(tryTake(0), tryTake(1), tryTake(2))).containsExactly(false, true, false);
    }

    @Test
    void aHostThatHasEndedIsAtEveryBarrierAndWaitsForTheLast() {
        Arrival end = new Arrival(Barrier.END, "");
        Arrival on = new Arrival(Barrier.CHECKPOINT, "");
        var first = hosts.get(0).arrive(end);

        for (int barrier = 0; barrier < 2; barrier++) {
            var other = hosts.get(1).arrive(on);
            assertThat(hosts.get(2).arrive(on).join())
                    .containsExactly(end, on, on)
                    .isEqualTo(other.join());
        }
        assertThat(first).isNotDone();

        var unused = List.of(hosts.get(1).arrive(end), hosts.get(2).arrive(end));
        assertThat(first.join()).containsOnly(end);
        assertThat(losses).isEmpty();
    }

    @Test
    void theOthersHearWhichHostIsLost() throws Exception {
        passBarrier();

        sockets.get(2).shutdownOutput();

        assertThat(List.of(losses.take(), losses.take())).containsOnly(2);
    }

    @Test
    void theProgramsProxyIsNotAsked() throws IOException {
        ProxySelector usual = ProxySelector.getDefault();
        List<URI> asked = new ArrayList<>();
        ProxySelector.setDefault(new ProxySelector() {
            @Override
            public List<Proxy> select(URI uri) {
                asked.add(uri);
                return List.of(Proxy.NO_PROXY);
            }

            @Override
            public void connectFailed(URI uri, SocketAddress address, IOException cause) {}
        });
        try {
            sockets.add(new Hub(1, true).address().connect(0, Duration.ofMinutes(1)));
        } finally {
            ProxySelector.setDefault(usual);
        }

        assertThat(asked).isEmpty();
    }

    private boolean tryTake(int host) {
        return hosts.get(host).tryTake(() -> due.add(host));
    }

    /** After it, the hub has heard all that was sent before, and the hosts its answers. */
    private void passBarrier() {
        hosts.stream()
                .map(host -> host.arrive(new Arrival(Barrier.START, "")))
                .toList()
                .forEach(CompletableFuture::join);
    }
}
