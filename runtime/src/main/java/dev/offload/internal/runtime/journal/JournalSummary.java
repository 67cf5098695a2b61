package dev.offload.internal.runtime.journal;

import dev.offload.internal.api.TaskFailure;
import dev.offload.internal.run.folder.RunFolder;
import dev.offload.internal.run.journal.Entry;
import dev.offload.internal.run.journal.EntryFormat;
import dev.offload.internal.run.journal.Key;
import dev.offload.internal.run.journal.Stored;
import dev.offload.internal.store.FolderStore;
import dev.offload.internal.store.Store;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A journal read whole into memory, task by task. For tools and tests, not for resuming. */
public final class JournalSummary {
    /** What became of one call. */
    public static final class TaskRecord {
        public final long id;
        public final Key key;
        public final String method;
        /** 1 for the first call of its method. */
        public final int call;

        public final List<Long> inputs = new ArrayList<>();
        public final List<String> fileDigests = new ArrayList<>();
        public int attempts;

        /** It was sent to a rank although its result was in the journal. */
        public boolean ranAgain;

        public @Nullable Stored result;
        public @Nullable TaskFailure failure;

        TaskRecord(long id, Key key, String method, int call) {
            this.id = id;
            this.key = key;
            this.method = method;
            this.call = call;
        }

        @Override
        public String toString() {
            return method + " call " + call;
        }
    }

    public final Map<Long, TaskRecord> tasks = new TreeMap<>();
    public final List<Entry.RankJoined> joined = new ArrayList<>();
    public final List<Entry.RankLost> lost = new ArrayList<>();
    public final List<String> damage;
    public int hostStarts;
    public int rebuilds;
    public final List<Entry.ResidentStored> residentCheckpoints = new ArrayList<>();

    private final Map<Integer, String> methodNames = new HashMap<>();
    private final Map<String, Integer> callCounts = new HashMap<>();

    public JournalSummary(Store store) {
        damage = store.read(frame -> EntryFormat.readFrame(frame, this::apply));
    }

    public static JournalSummary ofRunFolder(Path folder) {
        return new JournalSummary(new FolderStore(RunFolder.journalOf(folder)));
    }

    private void apply(Entry entry) {
        if (entry instanceof Entry.Opened opened && opened.byNewHost()) {
            hostStarts++;
        } else if (entry instanceof Entry.MethodNamed named) {
            methodNames.put(named.method(), named.name());
            callCounts.putIfAbsent(named.name(), (int) named.earlierCalls());
        } else if (entry instanceof Entry.Called called) {
            String method = methodNames.getOrDefault(called.method(), "?");
            tasks.computeIfAbsent(
                    called.task(),
                    id -> new TaskRecord(id, called.key(), method, callCounts.merge(method, 1, Integer::sum)));
        } else if (entry instanceof Entry.DependsOn edges) {
            update(edges.task(), task -> task.inputs.addAll(edges.inputs()));
        } else if (entry instanceof Entry.Dispatched dispatched) {
            update(dispatched.task(), task -> {
                task.attempts = dispatched.number();
                task.ranAgain |= task.result != null && !(task.result instanceof Stored.NotKept);
                task.fileDigests.clear();
            });
        } else if (entry instanceof Entry.Rebuilding) {
            rebuilds++;
        } else if (entry instanceof Entry.ResidentStored stored) {
            residentCheckpoints.add(stored);
        } else if (entry instanceof Entry.Published published) {
            update(published.task(), task -> task.fileDigests.add(published.digest()));
        } else if (entry instanceof Entry.Completed completed) {
            update(completed.task(), task -> {
                task.result = completed.result();
                task.failure = null;
            });
        } else if (entry instanceof Entry.Failed failed) {
            update(failed.task(), task -> task.failure = failed.failure());
        } else if (entry instanceof Entry.RankJoined rank) {
            joined.add(rank);
        } else if (entry instanceof Entry.RankLost rank) {
            lost.add(rank);
        }
    }

    private void update(long id, Consumer<TaskRecord> change) {
        Optional.ofNullable(tasks.get(id)).ifPresent(change);
    }
}
