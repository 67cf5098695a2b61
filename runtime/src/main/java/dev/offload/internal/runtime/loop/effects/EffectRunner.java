package dev.offload.internal.runtime.loop.effects;

import dev.offload.internal.recovery.Effect;
import dev.offload.internal.recovery.Event;
import dev.offload.internal.recovery.RankId;
import dev.offload.internal.runtime.codec.Codec;
import dev.offload.internal.runtime.data.HostStorage;
import dev.offload.internal.runtime.loop.channels.RankPort;
import dev.offload.internal.runtime.loop.commit.Commit;
import dev.offload.internal.runtime.loop.commit.HeldSteps;
import dev.offload.internal.runtime.loop.commit.ProgressMark;
import dev.offload.internal.runtime.loop.commit.ResultBacklog;
import dev.offload.internal.runtime.submission.Command;
import dev.offload.internal.runtime.submission.Outcome;

/**
 * Joins the coordinator to the handlers of its effects. A handler never acts: it puts records and actions in a {@link
 * Step}, and {@link #commit} runs the actions once the records are safe. It has no thread or clock of its own.
 */
public final class EffectRunner {
    private final TaskTable tasks = new TaskTable();
    private final Commit commit = new Commit();
    private final HostStorage storage;
    private final EventFeed feed;
    private final HeldSteps steps;
    private final ResultBacklog backlog;
    private final TaskEndings endings;
    private final Effect.Handlers effects;
    private final CommandRunner commands;

    public EffectRunner(EffectParts parts, RankPort ranks) {
        storage = parts.storage();
        feed = new EventFeed(parts.pool(), this::onEffect);
        steps = new HeldSteps(commit, storage.thread);
        backlog = new ResultBacklog(parts.heapBytes() / 32);
        EffectContext context =
                new EffectContext(tasks, feed, commit, steps, backlog, storage.jobs, ranks, new Codec(parts.loader()));
        ProgressMark progress = new ProgressMark(parts.onProgress());
        FileRecords files = new FileRecords(parts.resumer().fileChanges);
        LineageCalls lineage = new LineageCalls(context, parts);

        endings = new TaskEndings(context, parts, lineage);
        Submissions submissions = new Submissions(context, endings);
        NestedCalls nested = new NestedCalls(context, parts, submissions, endings);
        ResidentEffects residents = new ResidentEffects(context, parts, submissions, lineage);
        PoolEffects pool = new PoolEffects(context, parts.notices());
        effects = new Effect.Handlers(
                new AttemptEffects(context, parts.settings(), residents, nested, files),
                new OutcomeEffects(context, parts, endings, files, progress),
                pool,
                residents);
        commands = new CommandRunner(context, storage.storedCopies, submissions, residents, pool, progress);
    }

    /** Spawns the ranks before it opens the journal, because both take a while. */
    public void start() {
        feed.start();
        steps.commit();
        commit.attach(storage.openJournal());
    }

    public void on(Event event) {
        feed.on(event);
    }

    public void run(Command command) {
        command.accept(commands);
    }

    /** Ends a cycle. */
    public void commit() {
        feed.followUp();
        steps.commit();
        endings.releaseRoom();
    }

    /** Whether the rank's reports are to stay unread for now. */
    public boolean isPaused(RankId rank) {
        return backlog.pauses(rank);
    }

    public long nanosBetweenTicks() {
        return feed.nanosBetweenTicks();
    }

    public void abandonCalls(Outcome.Stopped stopped) {
        tasks.abandon(stopped);
    }

    private void onEffect(Effect effect) {
        effect.accept(effects);
    }
}
