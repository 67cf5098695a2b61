package dev.offload.internal.runtime.loop.effects;

import static java.util.Objects.requireNonNull;

import dev.offload.internal.common.settings.Settings;
import dev.offload.internal.recovery.AttemptEffect;
import dev.offload.internal.recovery.GangSpec;
import dev.offload.internal.recovery.Grant;
import dev.offload.internal.recovery.Payload;
import dev.offload.internal.recovery.RankId;
import dev.offload.internal.run.journal.Entry;
import dev.offload.internal.runtime.call.CallOptions;
import dev.offload.internal.runtime.codec.Codec;
import dev.offload.internal.runtime.data.AttemptData;
import dev.offload.internal.runtime.data.DataJob;
import dev.offload.internal.runtime.data.DataJobs;
import dev.offload.internal.runtime.data.GangInputs;
import dev.offload.internal.runtime.data.VersionBytes;
import dev.offload.internal.runtime.loop.channels.Delivery;
import dev.offload.internal.runtime.loop.channels.RankPort;
import dev.offload.internal.runtime.loop.commit.Commit;
import dev.offload.internal.runtime.loop.commit.HeldSteps;
import dev.offload.internal.runtime.loop.commit.Step;
import dev.offload.internal.runtime.protocol.AttemptRequest;
import dev.offload.internal.runtime.protocol.AttemptRequestCodec;
import dev.offload.internal.runtime.protocol.RankRequest;
import dev.offload.internal.runtime.protocol.SignalsToRank;
import dev.offload.internal.runtime.protocol.TaskPlan;
import dev.offload.internal.runtime.submission.Arguments;
import dev.offload.internal.settings.Setting;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Works out what goes to a rank with an attempt, signals a running one, and answers what it asks. */
final class AttemptEffects implements AttemptEffect.Handler {
    private final TaskTable tasks;
    private final Commit commit;
    private final HeldSteps steps;
    private final DataJobs jobs;
    private final RankPort ranks;
    private final Codec codec;
    private final ResidentEffects residents;
    private final NestedCalls nested;
    private final FileRecords files;
    private final boolean checkReads;

    AttemptEffects(
            EffectContext context,
            Settings settings,
            ResidentEffects residents,
            NestedCalls nested,
            FileRecords files) {
        this.residents = residents;
        this.nested = nested;
        this.files = files;
        tasks = context.tasks();
        commit = context.commit();
        steps = context.steps();
        jobs = context.jobs();
        ranks = context.ranks();
        codec = context.codec();
        checkReads = settings.isOn(Setting.CHECK_READS);
    }

    @Override
    public void onDispatch(AttemptEffect.Dispatch effect) {
        TaskState task = tasks.get(effect.task());
        task.lastAttempt = effect.number();
        List<Payload> inputs = tasks.resultsOf(task.arguments().inputs());
        Grant grant = effect.grant();
        if (grant == null) {
            send(
                    steps.about(task, effect.rank()),
                    new Delivery(effect, task.call, task.arguments(), inputs, List.of(), task.save, checkReads));
        } else {
            sendWithPlan(task, effect, grant, inputs);
        }
    }

    @Override
    public void onRecall(AttemptEffect.Recall effect) {
        commit.urgently(() -> ranks.signalsTo(effect.rank()).recall(effect.upTo()));
    }

    @Override
    public void onStop(AttemptEffect.Stop effect) {
        commit.urgently(() -> ranks.signalsTo(effect.rank()).cancel(effect.attempt(), effect.interrupt()));
    }

    @Override
    public void onTell(AttemptEffect.Tell effect) {
        // The step of a gang checkpoint is about its first member's rank alone.
        Step step = effect.instruction() == AttemptEffect.Instruction.CHECKPOINTED
                ? steps.afterAll(null, effect.rank())
                : steps.about(effect.rank());
        step.then(() -> signalOf(effect).accept(ranks.signalsTo(effect.rank())));
    }

    @Override
    public void onServe(AttemptEffect.Serve effect) {
        AttemptRequestCodec.unpack(effect.request(), codec).accept(new Requests(tasks.get(effect.task()), effect));
    }

    private void sendWithPlan(TaskState task, AttemptEffect.Dispatch dispatch, Grant grant, List<Payload> inputs) {
        Arguments arguments = task.arguments();
        BiConsumer<AttemptData, Step> send = (data, step) -> send(
                step,
                new Delivery(
                        dispatch,
                        task.call,
                        arguments,
                        inputs,
                        planOf(task, arguments, grant, data),
                        data.save(),
                        checkReads));
        List<VersionBytes> versions = residents.sentWith(arguments, grant);
        Grant.Place place = grant.place();
        if (place != null && task.save != null) {
            steps.afterJob(task, dispatch.rank(), jobs.readForMember(versions, inputsOf(task), place.member()), send);
        } else if (versions.stream().anyMatch(version -> version.onHeap() == null)) {
            steps.afterJob(task, dispatch.rank(), jobs.readForAttempt(versions, task.save), send);
        } else {
            List<Payload> values = versions.stream().map(VersionBytes::onHeap).toList();
            send.accept(
                    new AttemptData(values, task.save, AttemptData.NO_ITERATION), steps.about(task, dispatch.rank()));
        }
    }

    private void send(Step step, Delivery delivery) {
        AttemptEffect.Dispatch dispatch = delivery.dispatch();
        step.write(new Entry.Dispatched(dispatch.task(), dispatch.rank(), dispatch.number(), delivery.bytes()));
        step.then(() -> ranks.send(delivery));
    }

    private List<Payload> planOf(TaskState task, Arguments arguments, Grant grant, AttemptData data) {
        CallOptions options = task.call.options;
        Grant.Place place = grant.place();
        TaskPlan plan = new TaskPlan(
                options.devices(),
                grant.slot(),
                residents.rankBudgetBytes,
                task.depth,
                place == null ? null : planned(requireNonNull(options.gang()), place, data.iteration()),
                residents.planItems(arguments, grant, data.versions()));
        List<Payload> parts = new ArrayList<>(1 + data.versions().size());
        parts.add(plan.pack());
        parts.addAll(data.versions());
        return parts;
    }

    private static TaskPlan.Place planned(GangSpec gang, Grant.Place place, int iteration) {
        return new TaskPlan.Place(place.member(), place.size(), gang.min(), gang.max(), place.askedSize(), iteration);
    }

    private static GangInputs inputsOf(TaskState gang) {
        if (gang.gangInputs == null) {
            gang.gangInputs = new GangInputs(gang.save, gang.arguments().distributed());
        }
        return gang.gangInputs;
    }

    private static Consumer<SignalsToRank> signalOf(AttemptEffect.Tell tell) {
        return switch (tell.instruction()) {
            case CHECKPOINTED -> rank -> rank.saved(tell.attempt());
            case SAVE_WANTED -> SignalsToRank::saveWanted;
            case ROLL_CALL -> SignalsToRank::rollCall;
            case ASK_ITERATION -> rank -> rank.askIteration(tell.attempt());
            case CHECKPOINT_AT -> rank -> rank.checkpointAt(tell.attempt(), tell.iteration());
            case YIELD_AT -> rank -> rank.yieldAt(tell.attempt(), tell.iteration());
            case GO_ON -> SignalsToRank::goOn;
        };
    }

    private final class Requests implements AttemptRequest.Handler {
        private final TaskState task;
        private final AttemptEffect.Serve serve;

        Requests(TaskState task, AttemptEffect.Serve serve) {
            this.task = task;
            this.serve = serve;
        }

        @Override
        public void onCall(AttemptRequest.Call request) {
            nested.onCall(task, serve, request);
        }

        @Override
        public void onCancel(AttemptRequest.Cancel request) {
            nested.onCancel(task, request);
        }

        @Override
        public void onRoom(AttemptRequest.Room request) {
            nested.onRoomAsked(task, serve);
        }

        @Override
        public void onFiles(AttemptRequest.Files request) {
            files.onNamed(task, request.files()).forEach(steps.about(task, null)::write);
        }

        @Override
        public void onArgumentPart(AttemptRequest.ArgumentPart request) {
            answerWith(jobs.cutPart(inputsOf(task), serve.attempt(), request));
        }

        @Override
        public void onSavedPart(AttemptRequest.SavedPart request) {
            answerWith(jobs.cutPart(inputsOf(task), serve.attempt(), request));
        }

        private void answerWith(DataJob<RankRequest> job) {
            RankId rank = serve.rank();
            steps.afterJob(null, rank, job, (answer, step) -> step.then(() -> ranks.send(rank, answer)));
        }
    }
}
