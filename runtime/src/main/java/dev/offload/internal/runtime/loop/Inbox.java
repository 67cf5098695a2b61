package dev.offload.internal.runtime.loop;

import static java.util.Objects.requireNonNull;

import dev.offload.OffloadException;
import dev.offload.internal.recovery.Event;
import dev.offload.internal.recovery.LastingError;
import dev.offload.internal.recovery.MemberReport;
import dev.offload.internal.recovery.Payload;
import dev.offload.internal.recovery.RankId;
import dev.offload.internal.recovery.RankReport;
import dev.offload.internal.recovery.Result;
import dev.offload.internal.run.journal.Texts;
import dev.offload.internal.runtime.protocol.Report;
import dev.offload.internal.runtime.submission.Refusal;
import dev.offload.internal.transport.link.Ring;
import dev.offload.internal.transport.link.RingReader;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Turns the ring from one rank into events. A report counts only once its last byte is in. */
final class Inbox {
    /** A rank that sends without pause must not hold the loop. */
    private static final int MOST_BYTES_A_DRAIN = Ring.CAPACITY;

    private static final List<MemberReport.CheckpointPart.Reason> REASONS =
            List.of(MemberReport.CheckpointPart.Reason.values());

    private final RankId rank;
    private final RingReader ring;
    private final ByteBuffer header = ByteBuffer.allocate(Report.HEADER_BYTES);

    private final List<byte[]> chunks = new ArrayList<>();

    private @Nullable Report kind;
    private long subject;
    private long number;
    private long length;
    private long missingBytes;

    private int filledOfLast;
    private List<Payload> files = List.of();
    private long digest;
    private @Nullable LastingError lasting;
    private final List<Payload> asked = new ArrayList<>();

    Inbox(RankId rank, RingReader ring) {
        this.rank = rank;
        this.ring = ring;
    }

    /** Returns how many bytes it read. */
    int drain(Consumer<Event> events) {
        int read = 0;
        while (read < MOST_BYTES_A_DRAIN && hasNews()) {
            read += kind == null ? readHeader() : readBody();
            if (missingBytes == 0) {
                deliver(requireNonNull(kind), events);
                kind = null;
                chunks.clear();
            }
        }
        return read;
    }

    /** False if there is more to do after all. */
    boolean prepareToSleep() {
        ring.setAsleep(true);
        return !hasNews();
    }

    void onAwake() {
        ring.setAsleep(false);
    }

    private boolean hasNews() {
        return ring.has(kind == null ? Report.HEADER_BYTES : 1);
    }

    private int readHeader() {
        ring.read(header.clear().array(), 0, Report.HEADER_BYTES);
        kind = Report.readKind(header);
        subject = header.getLong();
        number = header.getLong();
        length = header.getLong();
        missingBytes = length;
        if (length > Payload.MAX_CHUNK_BYTES && length > Runtime.getRuntime().maxMemory() * 3 / 4) {
            // No fault of its task, so the run ends and the task does not fail.
            throw new OffloadException("rank " + rank.number() + " sent " + length
                    + " bytes, which do not fit the host's heap. Resume the run with a larger one, as in"
                    + " --jvm-flag=-Xmx"
                    + (3 * (length >> 20) + 64) + "m.");
        }
        return Report.HEADER_BYTES;
    }

    private int readBody() {
        if (chunks.isEmpty() || filledOfLast == chunks.get(chunks.size() - 1).length) {
            chunks.add(new byte[(int) Math.min(missingBytes, Payload.MAX_CHUNK_BYTES)]);
            filledOfLast = 0;
        }
        byte[] chunk = chunks.get(chunks.size() - 1);
        int count = ring.read(chunk, filledOfLast, chunk.length - filledOfLast);
        filledOfLast += count;
        missingBytes -= count;
        return count;
    }

    private void deliver(Report report, Consumer<Event> events) {
        switch (report) {
            case TAKEN -> events.accept(new Event.Taken(rank, subject));
            case RUNNING -> events.accept(new RankReport.Running(rank, subject));
            case SAVED -> events.accept(new RankReport.Saved(rank, subject, Payload.of(chunks)));
            case LASTING_ERROR -> {
                ByteBuffer texts = Texts.unpack(Payload.of(chunks));
                String name = Texts.get(texts);
                String signature = Texts.get(texts);
                lasting = new LastingError(name, signature.isEmpty() ? null : signature, number == 1);
            }
            case THREW -> {
                events.accept(new RankReport.Threw(rank, subject, Payload.of(chunks), lasting));
                lasting = null;
            }
            case WAITING -> events.accept(new RankReport.Waiting(rank, subject, number == 1));
            case WANTS_SIZE -> events.accept(new MemberReport.WantsSize(rank, subject, (int) number));
            case MEMBER_SAVED ->
                events.accept(
                        new MemberReport.CheckpointPart(rank, subject, Payload.of(chunks), REASONS.get((int) number)));
            case ASKS -> {
                asked.add(Payload.of(chunks));
                if (number == 0) {
                    events.accept(new RankReport.Asked(rank, subject, List.copyOf(asked)));
                    asked.clear();
                }
            }
            case DECLINED -> events.accept(new RankReport.Declined(rank, subject));
            case BROKE -> events.accept(new RankReport.DeviceBroke(rank));
            case LACKS ->
                events.accept(
                        new RankReport.LacksDevice(rank, (int) subject, Texts.get(Texts.unpack(Payload.of(chunks)))));
            case GAINED -> events.accept(new RankReport.Gained(rank, subject, number));
            case SENT, EVICTED -> {
                Payload sent = length == 0 ? null : Payload.of(chunks);
                events.accept(new RankReport.HandedOver(rank, subject, sent, (int) number, report == Report.SENT));
            }
            case UNSENDABLE -> events.accept(new RankReport.Unsendable(rank, subject, Payload.of(chunks)));
            case OUTPUT -> {
                files = files.isEmpty() ? new ArrayList<>() : files;
                files.add(Payload.of(chunks));
            }
            case DIGEST -> digest = number;
            case CODE_CHANGED ->
                throw new Refusal(Texts.get(Texts.unpack(Payload.of(chunks)))
                        + " has changed while the run was going, and rank " + rank.number()
                        + " may have loaded it. With the old code put back, the run can be resumed.");
            case RETURNED -> {
                events.accept(
                        new RankReport.Returned(rank, subject, number, new Result(Payload.of(chunks), files, digest)));
                digest = 0;
                files = List.of();
            }
        }
    }
}
