package dev.offload.internal.recovery.coordinator;

import dev.offload.internal.recovery.Effect;
import dev.offload.internal.recovery.Event;
import dev.offload.internal.recovery.PoolSpec;
import dev.offload.internal.recovery.data.Residents;
import dev.offload.internal.recovery.data.YoungDalyInterval;
import dev.offload.internal.recovery.gang.GangQueue;
import dev.offload.internal.recovery.gang.GangReports;
import dev.offload.internal.recovery.gang.GangResizer;
import dev.offload.internal.recovery.gang.Gangs;
import dev.offload.internal.recovery.placement.FailureAvoidance;
import dev.offload.internal.recovery.placement.LocalityPlacement;
import dev.offload.internal.recovery.placement.Placement;
import dev.offload.internal.recovery.placement.Recalls;
import dev.offload.internal.recovery.placement.WriterPipelining;
import dev.offload.internal.recovery.pool.Departures;
import dev.offload.internal.recovery.pool.Orders;
import dev.offload.internal.recovery.pool.RankBlame;
import dev.offload.internal.recovery.pool.RankPool;
import dev.offload.internal.recovery.pool.UnfitRanks;
import dev.offload.internal.recovery.state.AvailableRanks;
import dev.offload.internal.recovery.state.Node;
import dev.offload.internal.recovery.state.ReadyTasks;
import dev.offload.internal.recovery.state.RunClock;
import dev.offload.internal.recovery.tasks.BlamePolicy;
import dev.offload.internal.recovery.tasks.TaskGraph;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Decides what a run does: events go in, effects come out. It has no I/O, thread or clock, so the same events always
 * give the same effects. One thread owns it, and that thread must not hand it an event from within an effect.
 */
public final class Coordinator {
    private final PoolSpec spec;
    private final RankPool pool;
    private final UnfitRanks unfit;
    private final Departures departures;
    private final Orders orders;
    private final DispatchOrder dispatchOrder;
    private final Sweeper sweeper;
    private final EventRouter router;
    private boolean midStep;

    public Coordinator(PoolSpec spec, Consumer<Effect> effects) {
        this.spec = spec;
        RunClock clock = new RunClock(2 * Sweeper.calmTickNanos(spec));
        List<Node> nodes = new ArrayList<>();
        spec.slotsByNode().forEach((name, slots) -> nodes.add(new Node(name, slots)));
        ReadyTasks ready = new ReadyTasks();
        AvailableRanks available = new AvailableRanks();

        YoungDalyInterval interval = new YoungDalyInterval(spec.checkpointIntervalNanos(), clock);
        Residents residents = new Residents(ready, available, interval, clock, effects);

        TaskGraph graph = new TaskGraph(ready, residents, effects);
        BlamePolicy blamePolicy = new BlamePolicy(graph, ready, effects);

        FailureAvoidance avoidance = new FailureAvoidance(nodes, clock);
        Placement placement = new Placement(ready, available, avoidance, residents, clock, effects);
        Recalls recalls = new Recalls(ready, available, avoidance, residents, clock, effects);
        LocalityPlacement locality = new LocalityPlacement(graph, placement, residents, clock);
        WriterPipelining pipelining = new WriterPipelining(graph, placement, residents.inputs);

        departures = new Departures(recalls, residents, clock, effects);
        pool = new RankPool(nodes, available, departures, clock, effects);
        orders = new Orders(pool, ready, recalls, residents, departures, effects);
        unfit = new UnfitRanks(pool, ready, recalls, residents, spec.rankTimeoutNanos(), clock);
        RankBlame rankBlame = new RankBlame(unfit, pool.nodes, clock, effects);

        Gangs gangs = new Gangs(pool, ready, placement, clock, effects);
        GangQueue gangQueue = new GangQueue(graph, placement, pool, gangs, clock);
        GangResizer gangResizer = new GangResizer(gangs, pool, ready, placement, interval, clock, effects);
        GangReports gangReports = new GangReports(gangs, gangResizer, graph, ready, blamePolicy, clock, effects);

        dispatchOrder = new DispatchOrder(ready, placement, locality, gangQueue, pipelining);
        Cancellations cancellations = new Cancellations(graph, recalls, gangs, spec.cancelGraceNanos(), clock, effects);
        RankReports reports = new RankReports(
                graph,
                blamePolicy,
                ready,
                recalls,
                residents,
                pool,
                rankBlame,
                unfit,
                gangReports,
                cancellations,
                clock,
                effects);
        RankChanges changes = new RankChanges(
                pool, unfit, rankBlame, blamePolicy, residents, interval, gangs, gangReports, dispatchOrder, effects);
        RankDeadlines deadlines = new RankDeadlines(spec, pool, changes, recalls, clock, effects);
        sweeper = new Sweeper(
                spec, pool, residents, locality, recalls, gangQueue, gangResizer, dispatchOrder, deadlines, clock);
        router = new EventRouter(
                graph, residents, pool, orders, gangReports, cancellations, reports, changes, sweeper, clock);
    }

    /** Spawns the first ranks. */
    public void start() {
        pool.start(spec.ranks(), spec.spares());
    }

    public void on(Event event) {
        event.accept(router);
        unfit.fenceThoseDone();
        departures.dismissThoseDone();
        orders.advance();
        if (!midStep) {
            dispatchOrder.dispatchAll();
        }
    }

    /** Dispatches nothing until all the events that {@code events} gives are in. */
    public void inOneStep(Runnable events) {
        midStep = true;
        events.run();
        midStep = false;
        dispatchOrder.dispatchAll();
    }

    /** How long the owner may sleep, if nothing happens, before the next {@link Event.Tick}. */
    public long nanosBetweenTicks() {
        return sweeper.nanosBetweenTicks();
    }
}
