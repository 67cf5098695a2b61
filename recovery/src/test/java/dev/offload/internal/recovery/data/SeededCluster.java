package dev.offload.internal.recovery.data;

import dev.offload.internal.recovery.AttemptEffect;
import dev.offload.internal.recovery.DataEffect;
import dev.offload.internal.recovery.DataEvent;
import dev.offload.internal.recovery.Effect;
import dev.offload.internal.recovery.Event;
import dev.offload.internal.recovery.Grant;
import dev.offload.internal.recovery.Location;
import dev.offload.internal.recovery.Payload;
import dev.offload.internal.recovery.PoolEffect;
import dev.offload.internal.recovery.RankId;
import dev.offload.internal.recovery.RankReport;
import dev.offload.internal.recovery.Result;
import dev.offload.internal.recovery.Use;
import dev.offload.internal.recovery.ValueBytes;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Ranks and stores that do as they are told, at random times. Each value's content says which makings it came of. */
final class SeededCluster {
    /** The ancestry maps each value that it came of to the checksum that this had. */
    record Content(long checksum, Map<Long, Long> ancestry) {}

    /** What a task computes. */
    interface Code {
        Event.Submitted callOf(long task);

        Content run(long task, List<Content> inputs);

        boolean isLarge(long task);
    }

    private static final long LENGTH = 4 << 20;

    final Map<Long, Set<Long>> stores = new TreeMap<>();
    final Set<Long> files = new HashSet<>();
    final Map<Long, Content> contents = new HashMap<>();
    final IdentityHashMap<Result, Content> returned = new IdentityHashMap<>();
    final Map<RankId, FakeRank> ranks = new LinkedHashMap<>();

    private final Map<String, Long> storeByNode = new HashMap<>();
    private final List<Runnable> underWay = new ArrayList<>();
    private final Random random;
    private final Code code;
    private final Consumer<Event> host;
    private long lastId;

    SeededCluster(Random random, Code code, Consumer<Event> host) {
        this.random = random;
        this.code = code;
        this.host = host;
    }

    void onEffect(Effect effect) {
        if (effect instanceof PoolEffect.Spawn spawn) {
            ranks.put(spawn.rank(), new FakeRank(spawn.rank(), spawn.node()));
            ranks.get(spawn.rank()).said.add(new Event.Joined(spawn.rank(), true));
        } else if (effect instanceof PoolEffect.Ping ping) {
            tell(ping.rank(), rank -> rank.said.add(new RankReport.Heard(rank.id)));
        } else if (effect instanceof PoolEffect.Dismiss dismiss) {
            underWay.add(() -> kill(dismiss.rank()));
        } else if (effect instanceof AttemptEffect.Dispatch dispatch) {
            tell(dispatch.rank(), rank -> rank.todo.add(() -> rank.run(dispatch)));
        } else if (effect instanceof AttemptEffect.Recall recall) {
            tell(recall.rank(), rank -> underWay.add(() -> rank.recall(recall.upTo())));
        } else if (effect instanceof DataEffect.Drop drop) {
            tell(drop.rank(), rank -> rank.todo.add(() -> rank.live.remove(drop.value())));
        } else if (effect instanceof DataEffect.Install install) {
            tell(install.rank(), rank -> rank.todo.add(() -> rank.install(install)));
        } else if (effect instanceof DataEffect.Seal seal) {
            tell(seal.rank(), rank -> underWay.add(() -> rank.handOver(seal.value(), true)));
        } else if (effect instanceof DataEffect.OpenStore open) {
            tell(open.rank(), FakeRank::store);
        } else {
            onOrderToStore(effect);
        }
    }

    /** Returns false if nothing was left to do. */
    boolean step() {
        List<Runnable> steps = new ArrayList<>();
        if (!underWay.isEmpty()) {
            steps.add(() -> underWay.remove(random.nextInt(underWay.size())).run());
        }
        for (FakeRank rank : ranks.values()) {
            if (!rank.said.isEmpty()) {
                steps.add(() -> host.accept(rank.said.remove()));
            }
            if (!rank.todo.isEmpty()) {
                steps.add(() -> rank.todo.remove().run());
            }
        }
        if (!steps.isEmpty()) {
            steps.get(random.nextInt(steps.size())).run();
        }
        return !steps.isEmpty();
    }

    void kill(RankId id) {
        FakeRank rank = ranks.remove(id);
        if (rank != null) {
            host.accept(new Event.Ended(id, "signal 9"));
        }
    }

    void killStoreOf(FakeRank rank) {
        Long store = storeByNode.remove(rank.node);
        if (store != null) {
            stores.remove(store);
            underWay.add(() -> host.accept(new DataEvent.StoreLost(store)));
        }
    }

    boolean has(Location location) {
        long id = location.bytes().id();
        return location.bytes().inline() != null
                || (location.saved() && files.contains(id))
                || location.stores().stream()
                        .anyMatch(store -> stores.getOrDefault(store, Set.of()).contains(id));
    }

    private void onOrderToStore(Effect effect) {
        if (effect instanceof DataEffect.Free free && stores.containsKey(free.store())) {
            stores.get(free.store()).remove(free.bytesId());
        } else if (effect instanceof DataEffect.KeepOnly keep && stores.containsKey(keep.store())) {
            stores.get(keep.store())
                    .removeIf(id -> !keep.bytesIds().contains(id)
                            && ranks.values().stream().noneMatch(rank -> rank.sealed.contains(id)));
        } else if (effect instanceof DataEffect.Delete delete) {
            files.remove(delete.bytes().id());
        } else if (effect instanceof DataEffect.Prefetch fetch) {
            underWay.add(() -> {
                long id = fetch.location().bytes().id();
                boolean fetched = stores.containsKey(fetch.store()) && has(fetch.location());
                if (fetched) {
                    stores.get(fetch.store()).add(id);
                }
                host.accept(
                        fetched
                                ? new DataEvent.Fetched(fetch.store(), id)
                                : new DataEvent.FetchFailed(fetch.store(), id));
            });
        } else if (effect instanceof DataEffect.Write write) {
            underWay.add(() -> {
                boolean written = has(write.location());
                if (written) {
                    files.add(write.location().bytes().id());
                }
                host.accept(
                        written
                                ? new DataEvent.Written(
                                        write.value(), write.location().bytes())
                                : new DataEvent.Missing(write.location()));
            });
        }
    }

    private void tell(RankId id, Consumer<FakeRank> what) {
        Optional.ofNullable(ranks.get(id)).ifPresent(what);
    }

    final class FakeRank {
        final RankId id;
        final String node;
        final Map<Long, Content> live = new TreeMap<>();

        private final Deque<Runnable> todo = new ArrayDeque<>();
        private final Deque<Event> said = new ArrayDeque<>();
        private final Set<Long> sealed = new HashSet<>();
        private long lastAttempt;
        private long store;

        FakeRank(RankId id, String node) {
            this.id = id;
            this.node = node;
        }

        void handOver(long value, boolean keep) {
            Content content = keep ? live.get(value) : live.remove(value);
            if (ranks.containsKey(id)) {
                said.add(new RankReport.HandedOver(
                        id, value, content == null ? null : seal(content), 0, keep && content != null));
            }
        }

        private long store() {
            long current = storeByNode.computeIfAbsent(node, any -> ++lastId);
            stores.computeIfAbsent(current, any -> new HashSet<>());
            if (current != store) {
                said.add(new RankReport.UsesStore(id, current));
            }
            store = current;
            return current;
        }

        private Location seal(Content content) {
            long in = store();
            contents.put(++lastId, content);
            stores.get(in).add(lastId);
            sealed.add(lastId);
            return Location.inStore(ValueBytes.inStore(lastId, LENGTH, content.checksum(), 0), in);
        }

        private void recall(long upTo) {
            if (upTo > lastAttempt) {
                said.add(new RankReport.Recalled(id, lastAttempt, upTo));
                lastAttempt = upTo;
            }
        }

        private Content load(Location location) {
            if (location != null && !has(location)) {
                said.add(new DataEvent.Missing(location));
            } else if (location != null) {
                store();
                return contents.get(location.bytes().id());
            }
            return null;
        }

        private void install(DataEffect.Install install) {
            Content content = load(install.location());
            if (content == null) {
                live.remove(install.value());
                handOver(install.value(), false);
            } else {
                live.put(install.value(), content);
                said.add(new RankReport.Gained(id, install.value(), 0));
            }
        }

        private void run(AttemptEffect.Dispatch dispatch) {
            if (dispatch.attempt() <= lastAttempt) {
                return;
            }
            lastAttempt = dispatch.attempt();
            said.add(new Event.Taken(id, lastAttempt));
            List<Use> uses = code.callOf(dispatch.task()).needs().uses();
            List<Grant.Source> sources =
                    dispatch.grant() == null ? List.of() : dispatch.grant().sources();
            List<Content> inputs = new ArrayList<>();
            for (int i = 0; i < sources.size(); i++) {
                inputs.add(take(sources.get(i), i < uses.size() ? uses.get(i) : null));
            }
            if (inputs.contains(null)) {
                said.add(new RankReport.Declined(id, lastAttempt));
                return;
            }
            Content made = code.run(dispatch.task(), inputs);
            List<Result.Version> versions = new ArrayList<>();
            for (int i = 0; i < uses.size(); i++) {
                if (uses.get(i).writes()) {
                    live.put(uses.get(i).to(), made);
                    versions.add(new Result.Version(
                            uses.get(i).to(), LENGTH, sources.get(i).checksumOfOutput() ? made.checksum() : 0));
                }
            }
            Result result = new Result(
                    Payload.EMPTY, List.of(), 0, code.isLarge(dispatch.task()) ? seal(made) : null, versions);
            returned.put(result, made);
            said.add(new RankReport.Returned(id, lastAttempt, 1L << random.nextInt(33), result));
        }

        private Content take(Grant.Source source, Use use) {
            Content own = source.copy() == Grant.Copy.NONE ? null : live.get(source.value());
            Content content = own != null ? own : load(source.location());
            if (own != null && source.checksum()) {
                said.add(new RankReport.Gained(id, source.value(), own.checksum()));
            }
            if (source.copy() == Grant.Copy.IN_PLACE || (source.copy() == Grant.Copy.SHARED && own == null)) {
                live.remove(source.value());
                handOver(source.value(), false);
            } else if (content != null
                    && use != null
                    && use.access() == Use.Access.LIVE
                    && own == null
                    && !use.writes()) {
                live.put(source.value(), content);
                said.add(new RankReport.Gained(id, source.value(), 0));
            }
            return content;
        }
    }
}
