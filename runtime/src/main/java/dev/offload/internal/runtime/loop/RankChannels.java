package dev.offload.internal.runtime.loop;

import static java.util.Objects.requireNonNull;

import dev.offload.internal.common.fault.FaultPoint;
import dev.offload.internal.common.launch.ExitStatus;
import dev.offload.internal.recovery.AttemptEffect;
import dev.offload.internal.recovery.Event;
import dev.offload.internal.recovery.MemberReport;
import dev.offload.internal.recovery.Payload;
import dev.offload.internal.recovery.PoolEffect;
import dev.offload.internal.recovery.RankId;
import dev.offload.internal.recovery.RankReport;
import dev.offload.internal.runtime.fault.FaultPoints;
import dev.offload.internal.runtime.loop.effects.Delivery;
import dev.offload.internal.runtime.loop.effects.RankPort;
import dev.offload.internal.runtime.pool.Ranks;
import dev.offload.internal.runtime.protocol.RankRequest;
import dev.offload.internal.runtime.protocol.Signal;
import dev.offload.internal.transport.link.Link;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** The host's ends of the links to its ranks: tasks go out, and whatever comes back becomes events. */
final class RankChannels implements RankPort, Ranks.Listener {
    private record Channel(Outbox out, Inbox in) {}

    private final Map<RankId, Channel> byRank = new LinkedHashMap<>();
    private final Ranks ranks;
    private final FaultPoints faults;
    private final Consumer<Event> events;

    RankChannels(Ranks ranks, FaultPoints faults, Consumer<Event> events) {
        this.ranks = ranks;
        this.faults = faults;
        this.events = event -> {
            faults.onEvent(event);
            events.accept(event);
        };
    }

    /** Returns how much there was. */
    int receive(long nowNanos) {
        int work = ranks.poll(this, nowNanos);
        for (Channel channel : byRank.values()) {
            work += Math.min(1, channel.in().drain(events));
        }
        return work;
    }

    int flush() {
        int work = 0;
        for (Channel channel : byRank.values()) {
            work += Math.min(1, channel.out().flush());
        }
        return work;
    }

    void sleep(long nanos) {
        if (byRank.values().stream()
                .allMatch(each -> each.in().prepareToSleep() && each.out().prepareToSleep())) {
            ranks.sleep(nanos);
        }
        byRank.values().forEach(channel -> channel.in().onAwake());
    }

    @Override
    public void onJoined(RankId rank, Link link) {
        byRank.put(rank, new Channel(new Outbox(link.writer()), new Inbox(rank, link.reader())));
        faults.onJoined(rank);
        events.accept(new Event.Joined(rank, link.exact()));
    }

    @Override
    public void onSignal(RankId rank, Signal signal, long first, long second) {
        switch (signal) {
            case PONG -> events.accept(new RankReport.Heard(rank));
            case KILLING -> events.accept(new Event.Killing(rank));
            case RAN -> events.accept(new RankReport.Ran(rank, first));
            case TAKEN -> events.accept(new Event.Taken(rank, first));
            case RECALLED -> events.accept(new RankReport.Recalled(rank, first, second));
            case PRESENT -> events.accept(new MemberReport.Present(rank));
            case AT_ITERATION -> events.accept(new MemberReport.AtIteration(rank, first, second));
            case REACHED -> faults.onReached(rank, first, FaultPoint.ofBit(second));
            default -> {}
        }
    }

    @Override
    public void onEnded(RankId rank, String cause) {
        Channel channel = byRank.get(rank);
        if (channel != null) {
            // Its last results still count, and its last report says which task it died in.
            channel.in().drain(events);
        }
        events.accept(new Event.Ended(rank, cause, cause.equals(ExitStatus.describe(ExitStatus.OUT_OF_MEMORY))));
    }

    @Override
    public void spawn(RankId rank, String node) {
        ranks.spawn(faults.berthFor(rank, node));
    }

    @Override
    public void spawnGang(List<PoolEffect.Spawn> members) {
        ranks.spawnGang(members.stream()
                .map(member -> faults.berthFor(member.rank(), member.node()))
                .toList());
    }

    @Override
    public void send(Delivery delivery) {
        AttemptEffect.Dispatch dispatch = delivery.dispatch();
        int traps = faults.trapsFor(dispatch.attempt(), delivery.call().asSubject(dispatch.rank()));
        requireNonNull(byRank.get(dispatch.rank())).out().add(delivery, traps);
    }

    @Override
    public void sendErrand(RankId rank, RankRequest errand, long subject, List<Payload> parts) {
        requireNonNull(byRank.get(rank)).out().add(errand, subject, parts);
    }

    @Override
    public void signal(RankId rank, Signal signal, long first, long second) {
        ranks.signal(rank, signal, first, second);
    }

    @Override
    public void kill(RankId rank) {
        ranks.kill(rank);
    }

    @Override
    public void release(RankId rank) {
        byRank.remove(rank);
        faults.onReleased(rank);
        ranks.release(rank);
    }

    @Override
    public Optional<Path> log(RankId rank) {
        return ranks.log(rank);
    }
}
