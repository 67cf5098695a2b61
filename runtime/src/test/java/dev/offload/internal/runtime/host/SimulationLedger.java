package dev.offload.internal.runtime.host;

import dev.offload.internal.run.journal.Entry;
import dev.offload.internal.run.journal.EntryReader;
import dev.offload.internal.run.journal.Key;
import dev.offload.internal.run.journal.Stored;
import dev.offload.internal.store.Store;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The checkers' own reading of the journal, so that they need not trust {@code PastRun}. */
final class SimulationLedger {
    /** The counts start again when the task has an outcome, and those of deaths also at a save. */
    static final class Account {
        final long task;
        final Key key;
        Entry outcome;
        boolean dropped;
        int retries;
        int deaths;
        int saves;

        Account(long task, Key key) {
            this.task = task;
            this.key = key;
        }

        boolean hasUnkeptResult() {
            return outcome instanceof Entry.Completed completed && completed.result() instanceof Stored.NotKept;
        }
    }

    private final Map<Long, Account> accounts = new TreeMap<>();

    SimulationLedger(Store store) {
        store.read(frame -> EntryReader.readFrame(frame, this::add));
    }

    /** Null if the journal does not know the task. */
    Account of(long task) {
        return accounts.get(task);
    }

    /** Oldest first. */
    List<Account> withKey(Key key) {
        return accounts.values().stream()
                .filter(account -> account.key.equals(key))
                .toList();
    }

    void add(Entry entry) {
        if (entry instanceof Entry.Called called) {
            Account account = accounts.computeIfAbsent(called.task(), task -> new Account(task, called.key()));
            account.outcome = null;
            account.dropped = false;
        } else if (entry instanceof Entry.Completed completed) {
            settle(completed.task(), entry);
        } else if (entry instanceof Entry.Failed failed) {
            settle(failed.task(), entry);
        } else if (entry instanceof Entry.Dropped dropped) {
            of(dropped.task()).dropped = true;
        } else if (entry instanceof Entry.Retried retried) {
            of(retried.task()).retries++;
        } else if (entry instanceof Entry.Replayed replayed && replayed.charged()) {
            of(replayed.task()).deaths++;
        } else if (entry instanceof Entry.Saved saved) {
            of(saved.task()).saves++;
            of(saved.task()).deaths = 0;
        }
    }

    private void settle(long task, Entry outcome) {
        Account settled = new Account(task, of(task).key);
        settled.outcome = outcome;
        accounts.put(task, settled);
    }
}
