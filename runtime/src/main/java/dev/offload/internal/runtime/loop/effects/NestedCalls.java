package dev.offload.internal.runtime.loop.effects;

import dev.offload.OffloadException;
import dev.offload.TaskOptions;
import dev.offload.internal.recovery.AttemptEffect;
import dev.offload.internal.recovery.Payload;
import dev.offload.internal.recovery.RankId;
import dev.offload.internal.run.journal.Key;
import dev.offload.internal.runtime.call.CallOptions;
import dev.offload.internal.runtime.codec.Codec;
import dev.offload.internal.runtime.protocol.AttemptRequest;
import dev.offload.internal.runtime.protocol.ChildOutcome;
import dev.offload.internal.runtime.protocol.MethodAddress;
import dev.offload.internal.runtime.protocol.RankRequest;
import dev.offload.internal.runtime.resume.Resumer;
import dev.offload.internal.runtime.submission.Arguments;
import dev.offload.internal.runtime.submission.Call;
import dev.offload.internal.runtime.submission.CalledMethod;
import dev.offload.internal.runtime.submission.Keys;
import dev.offload.internal.runtime.submission.Outcome;
import dev.offload.spi.TaskInvoker;
import dev.offload.spi.TaskMethod;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The dispatcher's part for tasks that call tasks. Their arguments have room of their own, or {@code main} could take all and starve them. */
final class NestedCalls {
    private final Map<MethodAddress, TaskMethod> declared = new HashMap<>();
    private final EffectRunner dispatcher;
    private final RankPort ranks;
    private final EffectContext parts;
    private final Codec codec;
    private final long mostBytes = Runtime.getRuntime().maxMemory() / 4;
    private long unfinishedBytes;

    NestedCalls(EffectRunner dispatcher, RankPort ranks, EffectContext parts, Codec codec) {
        this.dispatcher = dispatcher;
        this.ranks = ranks;
        this.parts = parts;
        this.codec = codec;
    }

    void onCall(Call parent, AttemptEffect.Serve serve, AttemptRequest.Call request) {
        if (parent.outcome != null) {
            return;
        }
        ChildCalls family = parent.family != null ? parent.family : new ChildCalls();
        parent.family = family;
        family.onCallFrom(serve.rank(), serve.attempt());
        Arguments arguments = new Arguments(
                request.shape(),
                request.plain(),
                request.identity(),
                request.formatOne(),
                request.inputs().stream().map(family::numbered).toList(),
                List.of(),
                request.distributed());
        CalledMethod method = parts.methods().of(declared.computeIfAbsent(request.method(), this::declare));
        CallOptions options = request.options().keepingResult();
        Key key = Keys.ofCall(parent, method, options, arguments);
        Resumer resumer = parts.resumer();
        long ofContent = resumer.seeds.ofContent(parent, key, method, options, arguments);
        long occurrence = family.nextOccurrence(ofContent);
        Call child = family.claim(key, () -> {
            Call call = resumer.identifyChild(parent, key, method, request.name(), options, arguments);
            call.seed = resumer.seeds.of(call.id, ofContent, occurrence);
            return call;
        });
        if (child.outcome != null) {
            child.parent = parent;
            tellParent(child);
        } else if (child.parent == null) {
            child.parent = parent;
            child.depth = parent.depth + 1;
            child.nestedBytes = arguments.bytes();
            unfinishedBytes += child.nestedBytes;
            dispatcher.submit(child);
        }
    }

    void onRoomAsked(AttemptEffect.Serve serve) {
        RankRequest answer = new RankRequest.Room(serve.attempt(), unfinishedBytes < mostBytes);
        dispatcher.afterCommit(() -> ranks.send(serve.rank(), answer));
    }

    void onCancel(Call parent, AttemptRequest.Cancel request) {
        if (parent.family != null) {
            dispatcher.cancel(parent.family.numbered(request.child()), request.interrupt());
        }
    }

    /** The parent's attempt has ended, and another will follow. */
    void onAttemptOver(Call parent, boolean retry) {
        if (parent.family != null) {
            parent.family.rank = null;
            parent.family.retried |= retry;
        }
    }

    void onEnded(Call call) {
        unfinishedBytes -= call.nestedBytes;
        ChildCalls family = call.family;
        if (family != null) {
            call.family = null;
            dispatcher.next(() -> family.unfinished().forEach(child -> dispatcher.cancel(child, false)));
        }
        tellParent(call);
    }

    private void tellParent(Call child) {
        ChildCalls family = child.parent == null ? null : child.parent.family;
        RankId rank = family == null ? null : family.rank;
        if (family == null || rank == null || child.numberInParent < 0) {
            return;
        }
        ChildOutcome outcome = child.outcome instanceof Outcome.Failed failed
                ? new ChildOutcome(child.numberInParent, false, failed.task, failed.task == child.id, failed.failure)
                : new ChildOutcome(child.numberInParent, child.outcome instanceof Outcome.Cancelled, 0, false, null);
        RankRequest answer = new RankRequest.ChildEnded(
                family.attempt,
                codec.encode(outcome),
                child.outcome instanceof Outcome.Value ? child.result() : Payload.EMPTY);
        dispatcher.afterCommit(() -> ranks.send(rank, answer));
    }

    /** The rank has merged the method's options into each call's. */
    private TaskMethod declare(MethodAddress address) {
        try {
            return new TaskMethod(
                    Class.forName(address.invoker(), false, parts.loader()).asSubclass(TaskInvoker.class),
                    address.index(),
                    address.name(),
                    address.signature(),
                    address.version(),
                    TaskOptions.none().withRetries(0).withMaxRankDeaths(1).withKeepResult(true));
        } catch (ClassNotFoundException e) {
            throw new OffloadException(
                    "a task has called " + address.name() + ", which is not on the host's class path", e);
        }
    }
}
