package dev.offload.internal.runtime.simulation;

import dev.offload.internal.run.journal.Entry;
import dev.offload.internal.run.journal.Key;
import dev.offload.internal.run.journal.Stored;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The checkers' own reading of the journal, so that they need not trust the resume's. */
final class Ledger {
    /** The counts start again when the task has an outcome, and that of deaths also at a save. */
    static final class Account {
        final List<Long> inputs = new ArrayList<>();

        /** Null if no call can be matched with it. */
        Key key;

        final Script script;
        Entry outcome;
        boolean dropped;
        int retries;
        int deaths;

        /** A large save starts the count again when it is reported, though it may never get its record. */
        boolean deathsInDoubt;

        /** The step from which its next attempt must start. */
        int savedStep;

        Account(Key key, Script script) {
            this.key = key;
            this.script = script;
        }

        boolean isOpen() {
            return outcome == null && !dropped;
        }

        boolean hasUnkeptResult() {
            return outcome instanceof Entry.Completed completed && completed.result() instanceof Stored.NotKept;
        }

        private void settle(Entry entry) {
            outcome = entry;
            retries = 0;
            deaths = 0;
            savedStep = 0;
        }
    }

    private final Map<Long, Account> accounts = new TreeMap<>();
    private final Set<String> keptCopies = new HashSet<>();
    private final Run run;

    Ledger(Run run) {
        this.run = run;
        run.disk.entries().forEach(this::add);
    }

    /** Null if the journal does not know the task. A rebuild has the negative of its writer's id. */
    Account of(long task) {
        return accounts.get(task);
    }

    List<Long> open() {
        return accounts.keySet().stream().filter(task -> of(task).isOpen()).toList();
    }

    /** The stored copies that the last checkpoint of {@code main} names. */
    Set<String> keptCopies() {
        return keptCopies;
    }

    Stream<Account> accounts() {
        return accounts.values().stream();
    }

    /** Those of rebuilds aside. */
    Stream<Account> of(Script script) {
        return accounts.entrySet().stream()
                .filter(entry -> entry.getKey() > 0 && entry.getValue().script.number() == script.number())
                .map(Map.Entry::getValue);
    }

    void add(Entry entry) {
        if (entry instanceof Entry.Called called) {
            Account account = accounts.computeIfAbsent(
                    called.task(), task -> new Account(called.key(), run.scripts.labelled(called.label())));
            account.outcome = null;
            account.dropped = false;
        } else if (entry instanceof Entry.Rebuilding rebuilding) {
            accounts.put(-rebuilding.task(), new Account(null, of(rebuilding.task()).script));
        } else if (entry instanceof Entry.Completed completed) {
            of(completed.task()).settle(entry);
        } else if (entry instanceof Entry.Failed failed) {
            of(failed.task()).settle(entry);
        } else if (entry instanceof Entry.Dropped dropped && accounts.containsKey(dropped.task())) {
            of(dropped.task()).dropped = true;
        } else if (entry instanceof Entry.Retried retried) {
            of(retried.task()).retries++;
        } else if (entry instanceof Entry.Replayed replayed && replayed.charged()) {
            of(replayed.task()).deaths++;
        } else if (entry instanceof Entry.DependsOn dependsOn) {
            of(dependsOn.task()).inputs.addAll(dependsOn.inputs());
        } else if (entry instanceof Entry.Checkpointed) {
            accounts().forEach(account -> account.key = null);
        } else if (entry instanceof Entry.Opened opened && !opened.byNewHost()) {
            keptCopies.clear();
        } else if (entry instanceof Entry.Kept kept) {
            keptCopies.add(kept.name());
        } else if (entry instanceof Entry.Saved saved) {
            Account account = of(saved.task());
            account.savedStep = run.iterationOfSave.getOrDefault(entry, account.savedStep + 1);
            account.deaths = 0;
            account.deathsInDoubt = false;
        }
    }
}
