package dev.offload.internal.runtime.process;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.offload.internal.common.launch.ExitStatus;
import dev.offload.internal.recovery.Event;
import dev.offload.internal.recovery.RankId;
import dev.offload.internal.recovery.RankReport;
import dev.offload.internal.runtime.mpi.MpiRankConnection;
import dev.offload.internal.runtime.mpi.Spawn;
import dev.offload.internal.runtime.output.RankOutput;
import dev.offload.internal.runtime.pool.Ranks;
import dev.offload.internal.runtime.pool.SignalEvents;
import dev.offload.internal.runtime.process.setup.Hello;
import dev.offload.internal.runtime.protocol.SignalsToHostCodec;
import dev.offload.internal.runtime.protocol.SignalsToRank;
import dev.offload.internal.runtime.protocol.SignalsToRankCodec;
import dev.offload.internal.transport.link.Link;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the host knows of one rank's processes, from three sources: the JVM's line, the keeper's line and MPI. It turns
 * these into one "joined" at most, and one "ended".
 */
final class RankProcess {
    /** How long the rest of the news of a death may take, once the first has come. */
    private static final long END_NANOS = 1_000_000_000;

    private static final long NEVER = Long.MAX_VALUE;

    final RankId id;
    final String node;
    final MpiRankConnection connection;
    final RankOutput output = new RankOutput();
    final SignalsToRank signals = new ToJvm();
    private final Path log;
    private final Consumer<Runnable> toLoop;
    private final Queue<Consumer<Ranks.Listener>> news;

    private volatile @Nullable LifelineConnection jvm;
    private @Nullable LifelineConnection keeper;
    private @Nullable LifelineConnection probes;
    private boolean keeperCame;
    private boolean jvmCame;
    private @Nullable Link link;
    private @Nullable String endedWith;
    private @Nullable String mpiError;
    private boolean pingUnanswered;
    private boolean joined;
    private boolean ended;
    private long endByNanos = NEVER;

    /**
     * Describes a rank that is yet to be spawned.
     *
     * @param toLoop runs an action on the host's loop
     * @param news what the loop is to be told, in order
     */
    RankProcess(
            RankId id,
            Spawn spawn,
            int index,
            Path log,
            Consumer<Runnable> toLoop,
            Runnable wakeLoop,
            Queue<Consumer<Ranks.Listener>> news) {
        this.id = id;
        this.log = log;
        this.toLoop = toLoop;
        this.news = news;
        node = spawn.request(index).node();
        connection = new MpiRankConnection(spawn, index, wakeLoop, signals::wake, this::onConnected, this::onMpiError);
    }

    boolean hasJoined() {
        return joined;
    }

    boolean hadAJvm() {
        return jvmCame;
    }

    boolean hasEnded() {
        return ended;
    }

    boolean hasQuit() {
        return ExitStatus.describe(0).equals(endedWith);
    }

    /** One of the orders in the keeper's script. */
    void order(String order) {
        if (keeper != null) {
            keeper.send(US_ASCII.encode(order + "\n"));
        }
    }

    LifelineConnection.Reader attach(Hello hello, LifelineConnection line) {
        LifelineConnection.Reader reader;
        if (hello.caller() == Hello.PROBES) {
            probes = line;
            reader = bytes -> bytes.position(bytes.limit());
        } else if (hello.caller() == Hello.KEEPER) {
            keeper = line;
            keeperCame = true;
            reader = new FromKeeper();
        } else {
            jvm = line;
            jvmCame = true;
            reader = new FromJvm(line);
        }
        conclude();
        return reader;
    }

    void checkDeadline(long nowNanos) {
        if (endByNanos != NEVER && nowNanos - endByNanos >= 0) {
            end();
        }
    }

    /** The keeper kills whatever is left when its line closes. */
    void release() {
        ended = true;
        Stream.of(jvm, keeper, probes).filter(Objects::nonNull).forEach(LifelineConnection::close);
        connection.release();
    }

    private void sendToJvm(ByteBuffer frame) {
        LifelineConnection line = jvm;
        if (line != null) {
            line.send(frame);
        }
    }

    private void tellUnlessEnded(Consumer<Ranks.Listener> piece) {
        if (!ended) {
            news.add(piece);
        }
    }

    private void onConnected(Link connected) {
        toLoop.accept(() -> {
            link = connected;
            conclude();
        });
    }

    private void onMpiError(String error) {
        toLoop.accept(() -> {
            mpiError = error;
            if (link != null) {
                order("DISMISS");
            }
            onDying();
        });
    }

    private void onDying() {
        endByNanos = Math.min(endByNanos, System.nanoTime() + END_NANOS);
        conclude();
    }

    private void conclude() {
        boolean refused = mpiError != null && !keeperCame;
        if ((endedWith != null && jvm == null) || refused) {
            end();
        } else if (!joined && !ended && link != null && jvm != null && keeper != null) {
            joined = true;
            Link ready = link;
            news.add(loop -> loop.onJoined(id, ready));
        }
    }

    private void end() {
        if (!ended) {
            ended = true;
            String cause = cause();
            news.add(loop -> loop.onEnded(id, cause));
        }
    }

    String cause() {
        String cause = endedWith != null ? endedWith : Objects.requireNonNullElse(mpiError, "its lifeline closed");
        return joined ? cause : cause + startOfLog();
    }

    private String startOfLog() {
        try (InputStream in = Files.newInputStream(log)) {
            String lines = new String(in.readNBytes(400), UTF_8)
                    .lines()
                    .filter(line -> !line.isBlank())
                    .limit(3)
                    .collect(Collectors.joining(" / "));
            return lines.isEmpty() ? "" : ", with \"" + lines + "\" in " + log;
        } catch (IOException neverStarted) {
            return "";
        }
    }

    /** Any thread may wake the rank. Only the loop sends the rest. */
    private final class ToJvm extends SignalsToRankCodec {
        ToJvm() {
            super(RankProcess.this::sendToJvm);
        }

        /** A JVM answers nothing while it collects garbage. Its keeper can see that it works, and answers for it. */
        @Override
        public synchronized void ping() {
            if (pingUnanswered) {
                order("CHECK");
            }
            pingUnanswered = true;
            super.ping();
        }
    }

    private final class FromJvm extends SignalEvents implements LifelineConnection.Reader {
        private final LifelineConnection line;

        FromJvm(LifelineConnection line) {
            super(id, RankProcess.this::tellUnlessEnded);
            this.line = line;
        }

        @Override
        public void onBytes(ByteBuffer bytes) {
            while (bytes.remaining() >= SignalsToHostCodec.FRAME_BYTES) {
                SignalsToHostCodec.decode(bytes, this);
            }
        }

        @Override
        public void wake() {
            connection.wake();
        }

        @Override
        public void pong() {
            pingUnanswered = false;
            super.pong();
        }

        /** Before it has joined, the keeper may start another JVM. */
        @Override
        public void onClosed() {
            if (line.equals(jvm)) {
                jvm = null;
            }
            if (link != null) {
                onDying();
            } else {
                conclude();
            }
        }
    }

    private final class FromKeeper implements LifelineConnection.Reader {
        /** Its lines are "killing" for each such order, "working" after a check, and at last the JVM's exit status. */
        @Override
        public void onBytes(ByteBuffer bytes) {
            if (!bytes.hasRemaining() || bytes.get(bytes.limit() - 1) != '\n') {
                return;
            }
            for (String line : US_ASCII.decode(bytes).toString().lines().toList()) {
                switch (line) {
                    case "killing" -> tellUnlessEnded(loop -> loop.onSignal(id, new Event.Killing(id)));
                    case "working" -> tellUnlessEnded(loop -> loop.onSignal(id, new RankReport.Heard(id)));
                    default -> {
                        endedWith = ExitStatus.describe(Integer.parseInt(line));
                        onDying();
                    }
                }
            }
        }

        @Override
        public void onClosed() {
            keeper = null;
            if (endedWith == null) {
                endedWith = "its keeper was killed";
                // The JVM halts when its line closes.
                Optional.ofNullable(jvm).ifPresent(LifelineConnection::hangUp);
                onDying();
            }
        }
    }
}
