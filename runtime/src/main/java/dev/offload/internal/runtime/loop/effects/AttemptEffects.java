package dev.offload.internal.runtime.loop.effects;

import static java.util.Objects.requireNonNull;

import dev.offload.internal.common.settings.Settings;
import dev.offload.internal.recovery.AttemptEffect;
import dev.offload.internal.recovery.GangSpec;
import dev.offload.internal.recovery.Grant;
import dev.offload.internal.recovery.Payload;
import dev.offload.internal.run.journal.Entry;
import dev.offload.internal.runtime.codec.Codec;
import dev.offload.internal.runtime.data.GangInputs;
import dev.offload.internal.runtime.protocol.AttemptRequest;
import dev.offload.internal.runtime.protocol.AttemptRequestCodec;
import dev.offload.internal.runtime.protocol.RankRequest;
import dev.offload.internal.runtime.protocol.SignalsToRank;
import dev.offload.internal.runtime.protocol.TaskPlan;
import dev.offload.internal.runtime.submission.Arguments;
import dev.offload.internal.runtime.submission.Call;
import dev.offload.internal.settings.Setting;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Works out what goes to a rank with an attempt, and answers what a running one asks. */
final class AttemptEffects implements AttemptEffect.Handler {
    final NestedCalls nested;

    private final EffectRunner dispatcher;
    private final RankPort ranks;
    private final Codec codec;
    private final long residentBudgetBytes;
    private final boolean checkReads;

    AttemptEffects(EffectRunner dispatcher, RankPort ranks, EffectContext parts) {
        this.dispatcher = dispatcher;
        this.ranks = ranks;
        codec = new Codec(parts.loader());
        nested = new NestedCalls(dispatcher, ranks, parts, codec);
        Settings settings = parts.settings();
        residentBudgetBytes = settings.has(Setting.RESIDENT_MEMORY) ? settings.bytes(Setting.RESIDENT_MEMORY) : -1;
        checkReads = settings.isOn(Setting.CHECK_READS);
    }

    @Override
    public void onDispatch(AttemptEffect.Dispatch effect) {
        Call call = dispatcher.callOf(effect.task());
        call.lastAttempt = effect.number();
        Delivery delivery = deliveryOf(call, effect);
        dispatcher.journal(new Entry.Dispatched(call.id, effect.rank(), effect.number(), delivery.bytes()));
        dispatcher.afterCommit(() -> ranks.send(delivery));
    }

    @Override
    public void onRecall(AttemptEffect.Recall effect) {
        dispatcher.afterCommit(() -> ranks.signalsTo(effect.rank()).recall(effect.upTo()));
    }

    @Override
    public void onStop(AttemptEffect.Stop effect) {
        dispatcher.afterCommit(() -> ranks.signalsTo(effect.rank()).cancel(effect.attempt(), effect.interrupt()));
    }

    @Override
    public void onTell(AttemptEffect.Tell effect) {
        dispatcher.afterCommit(() -> signalOf(effect).accept(ranks.signalsTo(effect.rank())));
    }

    private Delivery deliveryOf(Call call, AttemptEffect.Dispatch dispatch) {
        Arguments arguments = requireNonNull(call.arguments);
        Grant grant = dispatch.grant();
        if (grant == null) {
            return new Delivery(dispatch, call, arguments, List.of(), call.save);
        }
        List<Payload> parts = new ArrayList<>();
        List<TaskPlan.Item> items = dispatcher.residents().itemsFor(arguments, grant, parts);
        Grant.Place place = grant.place();
        parts.add(
                0,
                new TaskPlan(
                                call.options.devices(),
                                grant.slot(),
                                residentBudgetBytes,
                                checkReads,
                                call.depth,
                                place == null ? null : planned(call, place),
                                items)
                        .pack());
        return new Delivery(
                dispatch,
                call,
                arguments,
                parts,
                place == null ? call.save : inputsOf(call).saveOf(place.member()));
    }

    /** The plan of a version that goes to a rank without a task. */
    Payload planToInstall(TaskPlan.Item item, int devices, int slot) {
        return new TaskPlan(devices, slot, residentBudgetBytes, false, 0, null, List.of(item)).pack();
    }

    @Override
    public void onServe(AttemptEffect.Serve serve) {
        Call call = dispatcher.callOf(serve.task());
        AttemptRequestCodec.unpack(serve.request(), codec).accept(new Requests(call, serve));
    }

    private TaskPlan.Place planned(Call call, Grant.Place place) {
        GangSpec gang = requireNonNull(call.options.gang());
        return new TaskPlan.Place(
                place.member(),
                place.size(),
                gang.min(),
                gang.max(),
                place.askedSize(),
                inputsOf(call).iteration());
    }

    private GangInputs inputsOf(Call gang) {
        if (gang.gangInputs == null) {
            gang.gangInputs =
                    new GangInputs(gang.save, requireNonNull(gang.arguments).distributed(), codec);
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
        private final Call call;
        private final AttemptEffect.Serve serve;

        Requests(Call call, AttemptEffect.Serve serve) {
            this.call = call;
            this.serve = serve;
        }

        @Override
        public void onCall(AttemptRequest.Call request) {
            dispatcher.next(() -> nested.onCall(call, serve, request));
        }

        @Override
        public void onCancel(AttemptRequest.Cancel request) {
            dispatcher.next(() -> nested.onCancel(call, request));
        }

        @Override
        public void onRoom(AttemptRequest.Room request) {
            dispatcher.next(() -> nested.onRoomAsked(serve));
        }

        @Override
        public void onFiles(AttemptRequest.Files request) {
            dispatcher.files().onNamed(call, request.files());
        }

        @Override
        public void onArgumentPart(AttemptRequest.ArgumentPart request) {
            answer(inputsOf(call).answer(serve.attempt(), request));
        }

        @Override
        public void onSavedPart(AttemptRequest.SavedPart request) {
            answer(inputsOf(call).answer(serve.attempt(), request));
        }

        private void answer(RankRequest answer) {
            dispatcher.afterCommit(() -> ranks.send(serve.rank(), answer));
        }
    }
}
