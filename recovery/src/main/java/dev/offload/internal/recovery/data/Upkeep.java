package dev.offload.internal.recovery.data;

import dev.offload.internal.recovery.DataEffect;
import dev.offload.internal.recovery.Effect;
import dev.offload.internal.recovery.Failure;
import dev.offload.internal.recovery.OutcomeEffect;
import dev.offload.internal.recovery.Payload;
import dev.offload.internal.recovery.state.PendingTask;
import dev.offload.internal.recovery.state.ReadyTasks;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** What follows when a value gains or loses a place or a user. */
final class Upkeep {
    private final Map<PendingTask, UnsavedOutcome> outcomes = new HashMap<>();
    private final ValueTable table;
    private final Transfers transfers;
    private final Remakes remakes;
    private final Durability durability;
    private final ReadyTasks ready;
    private final Consumer<Effect> effects;

    Upkeep(
            ValueTable table,
            Transfers transfers,
            Remakes remakes,
            Durability durability,
            ReadyTasks ready,
            Consumer<Effect> effects) {
        this.table = table;
        this.transfers = transfers;
        this.remakes = remakes;
        this.durability = durability;
        this.ready = ready;
        this.effects = effects;
    }

    void hold(Value value) {
        table.hold(value);
        if (value.users == 1) {
            durability.consider(value);
        }
    }

    void release(Value value) {
        if (value.users == 1) {
            durability.onUnused(value);
        }
        table.release(value);
        if (value.users == 0 && value.write == Value.Write.ASKED) {
            reconsider(value);
        }
    }

    /** Call after any change to where a value is, or to what is wanted of it. */
    void reconsider(Value value) {
        if (!table.contains(value)) {
            return;
        }
        Store writer = value.writingAt;
        if (writer != null && !writer.values.contains(value)) {
            value.write = Value.Write.ASKED;
            value.writingAt = null;
        }
        boolean mustBeSaved = value.wantedSaved || (value.wantedByProgram && value.sealed != null && !value.isInline());
        if (mustBeSaved && value.made && value.givenUpFor == null) {
            durability.write(value);
        }
        transfers.advance(value);
        boolean hopeless = value.givenUpFor != null || (value.isNowhere() && !mustBeSaved);
        if (hopeless && value.outcome != null) {
            runAgain(value.outcome);
        } else if (hopeless) {
            durability.endWrite(value);
        } else {
            durability.consider(value);
            table.trim(value);
        }
    }

    void onStoreLost(Store store) {
        table.stores.forget(store).forEach(this::reconsider);
    }

    void giveUp(Value value, Payload thrown) {
        UnsavedOutcome outcome = value.outcome;
        if (outcome != null) {
            // It could never be written, so its task would never complete.
            abandon(outcome.task);
            outcome.fail.accept(new Failure.ValueLost(thrown));
        } else if (value.sealed == null) {
            value.givenUpFor = thrown;
            Lineage lineage = value.lineage;
            table.dropEverywhere(value);
            effects.accept(new DataEffect.GiveUp(value.id, thrown));
            reconsider(value);
            if (lineage != null) {
                remakes.end(lineage.task);
            }
        }
    }

    /** No copy of its present making counts any more, and nor does an attempt that has been given one. */
    void makeVoid(Value value) {
        value.voidedAt = ++table.voidings;
        value.isVoid = true;
        value.checksum = 0;
        if (table.contains(value)) {
            table.dropEverywhere(value);
            table.erase(value);
            remakes.note(value);
            durability.endWrite(value);
        }
    }

    void awaitWrites(UnsavedOutcome outcome) {
        outcomes.put(outcome.task, outcome);
        for (Value output : outcome.outputs) {
            output.outcome = outcome;
            table.hold(output);
        }
        outcome.outputs.forEach(durability::write);
    }

    void onWritten(Value value) {
        UnsavedOutcome outcome = value.outcome;
        durability.onWritten(value);
        reconsider(value);
        if (outcome == null || !outcome.isSaved()) {
            return;
        }
        if (outcome.values.isStale()) {
            runAgain(outcome);
        } else {
            outcomes.remove(outcome.task);
            outcome.outputs.forEach(output -> output.outcome = null);
            outcome.complete.run();
            outcome.outputs.forEach(this::release);
        }
    }

    /** Throws away what the task has made, if that waits to be written. Nobody has used it. */
    void abandon(PendingTask task) {
        UnsavedOutcome outcome = outcomes.isEmpty() ? null : outcomes.remove(task);
        for (Value output : outcome == null ? List.<Value>of() : outcome.outputs) {
            output.outcome = null;
            output.made = false;
            makeVoid(output);
            if (output.isResult()) {
                release(output);
            }
            release(output);
        }
    }

    private void runAgain(UnsavedOutcome outcome) {
        abandon(outcome.task);
        effects.accept(new OutcomeEffect.Replay(outcome.task.id, outcome.rank, false));
        ready.requeue(outcome.task);
    }
}
