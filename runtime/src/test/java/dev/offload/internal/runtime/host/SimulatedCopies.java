package dev.offload.internal.runtime.host;

import static dev.offload.internal.runtime.host.SimulatedWorld.MICROSECOND;
import static dev.offload.internal.runtime.host.SimulatedWorld.MILLISECOND;

import dev.offload.internal.recovery.Grant.Source;
import dev.offload.internal.recovery.Payload;
import dev.offload.internal.recovery.RankReport;
import dev.offload.internal.runtime.codec.Codec;
import dev.offload.internal.runtime.protocol.TaskPlan;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** A rank's residents, kept as {@code RankResidents}, {@code Loan} and {@code Courier} keep them. Each is one number. */
final class SimulatedCopies {
    private static final class Copy {
        long value;
        boolean onHost;
        boolean pinned;

        Copy(long value, boolean onHost) {
            this.value = value;
            this.onHost = onHost;
        }
    }

    private final Map<Long, Copy> copies = new LinkedHashMap<>(16, 0.75f, true);
    private final SimulatedMixRank rank;
    private final SimulatedWorld world;
    private final SimulatedChannel courier;
    private final int devices;
    private final int mostCopies;

    SimulatedCopies(SimulatedMixRank rank, int devices, int mostCopies) {
        this.rank = rank;
        this.devices = devices;
        this.mostCopies = mostCopies;
        world = rank.world;
        courier = new SimulatedChannel(world);
    }

    static Payload pack(long value, Codec codec) {
        return codec.encode(new long[] {value});
    }

    static long unpack(Payload packed, Codec codec) {
        return ((long[]) codec.decode(packed))[0];
    }

    boolean isEmpty() {
        return copies.isEmpty();
    }

    Loan loanFor(TaskPlan plan, List<Payload> fromHost) {
        return new Loan(plan, fromHost.iterator());
    }

    void drop(long version) {
        copies.remove(version);
    }

    void install(TaskPlan plan, Payload value) {
        world.mark(SimulationMixBranch.INSTALLED);
        long version = plan.items().get(0).from();
        if (world.chance(0.1)) {
            giveUp(version); // It does not fit.
        } else {
            makeRoom(1);
            gain(version, new Copy(unpack(value, rank.codec), true));
        }
    }

    /** The courier takes no lock, so the copy may be gone, or changed, by the time that it is sent. */
    void onFetch(long version) {
        courier.send(() -> rank.act(() -> {
            Copy seen = copies.get(version);
            if (seen == null) {
                world.mark(SimulationMixBranch.FETCH_CROSSED_DROP);
                giveUp(version);
            } else {
                courier.send(() -> rank.act(() -> {
                    send(version, seen, true);
                    seen.onHost = true;
                }));
            }
        }));
    }

    private void send(long version, Copy copy, boolean kept) {
        Payload value = pack(copy.value, rank.codec);
        rank.report(new RankReport.HandedOver(rank.id, version, value, 0, kept));
    }

    private void gain(long version, Copy copy) {
        copies.put(version, copy);
        rank.report(new RankReport.Gained(rank.id, version, Long.BYTES));
    }

    private Copy giveUp(long version) {
        rank.report(new RankReport.HandedOver(rank.id, version, null, 0, false));
        return copies.remove(version);
    }

    private void makeRoom(int coming) {
        for (long version : List.copyOf(copies.keySet())) {
            if (copies.size() + coming > mostCopies && !copies.get(version).pinned) {
                evict(version);
            }
        }
    }

    private void evict(long version) {
        if (copies.get(version).onHost) {
            giveUp(version);
        } else {
            world.mark(SimulationMixBranch.EVICTED_WITH_VALUE);
            send(version, copies.remove(version), false);
        }
    }

    /** The device and the residents of one attempt. */
    final class Loan {
        private final Map<Integer, Copy> written = new TreeMap<>();
        private final List<Copy> pinned = new ArrayList<>();
        private final TaskPlan plan;
        private final Iterator<Payload> fromHost;

        private Loan(TaskPlan plan, Iterator<Payload> fromHost) {
            this.plan = plan;
            this.fromHost = fromHost;
        }

        /** Adds the values that the task reads. Returns false if the rank must decline it. */
        boolean open(List<Long> values) {
            if (plan.devices() != 0 && (plan.devices() & devices) == 0) {
                world.markIf(rank.gang != null, SimulationMixBranch.MEMBER_LACKED_DEVICE);
                IntStream.of(1, 2)
                        .filter(kind -> (plan.devices() & kind) != 0)
                        .forEach(kind -> rank.report(new RankReport.LacksDevice(rank.id, kind, "none")));
                return false;
            }
            for (TaskPlan.Item item : plan.items()) {
                boolean here = item.source() == Source.RANK || item.source() == Source.RANK_IN_PLACE;
                if (here && !copies.containsKey(item.from())) {
                    world.mark(SimulationMixBranch.DECLINED_FOR_MISSING_COPY);
                    giveUp(item.from());
                    return false;
                } else if (here) {
                    pin(copies.get(item.from()));
                }
            }
            makeRoom(plan.items().size() - pinned.size());
            IntStream.range(0, plan.items().size()).forEach(index -> take(index, values));
            return true;
        }

        void commit(long result) {
            written.forEach((index, copy) -> {
                copy.value = SimulatedScript.mix(result, index);
                copy.onHost = false;
                pin(copy);
                gain(plan.items().get(index).to(), copy);
            });
        }

        void close() {
            makeRoom(0);
            pinned.forEach(copy -> copy.pinned = false);
            if (mostCopies == 1 && world.chance(0.3)) {
                // As for a version that is being installed, of which the next task's sender knows nothing.
                rank.after(world.nanosBetween(MICROSECOND, MILLISECOND), () -> makeRoom(1));
            }
        }

        private void take(int index, List<Long> values) {
            TaskPlan.Item item = plan.items().get(index);
            Copy copy = switch (item.source()) {
                case NONE -> new Copy(item.file().isEmpty() ? 0 : readMapped(item.file()), false);
                case HOST -> new Copy(unpack(fromHost.next(), rank.codec), true);
                case RANK -> new Copy(copies.get(item.from()).value, false);
                case RANK_IN_PLACE -> giveUp(item.from());
            };
            world.markIf(item.source() == Source.RANK_IN_PLACE, SimulationMixBranch.WROTE_IN_PLACE);
            if (item.source() != Source.NONE || !item.writes()) {
                values.add(copy.value);
            }
            if (item.writes()) {
                copy.value = 0; // Half written.
                written.put(index, copy);
            } else if (item.source() == Source.HOST) {
                pin(copy);
                gain(item.from(), copy);
            }
        }

        private long readMapped(String file) {
            world.mark(SimulationMixBranch.READ_MAPPED);
            try {
                return ByteBuffer.wrap(Files.readAllBytes(Path.of(file)))
                        .order(ByteOrder.LITTLE_ENDIAN)
                        .getLong();
            } catch (IOException e) {
                // Its file may go once the task is cancelled. Otherwise the wrong result shows.
                return 0;
            }
        }

        private void pin(Copy copy) {
            copy.pinned = true;
            pinned.add(copy);
        }
    }
}
