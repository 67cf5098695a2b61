package dev.offload.internal.run.model;

import dev.offload.internal.api.TaskFailure;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;

/** The tasks of one journal, in columns by id. */
public final class TaskTable {
    /** The name for a task whose first record is lost. */
    static final String UNKNOWN_METHOD = "?";

    private static final TaskState[] STATES = TaskState.values();
    /** A million tasks may fail. The first of each kind is kept whole. */
    private static final int FAILURE_CHARACTERS = 300;

    final Column calledNanos = new Column();
    final Column resultBytes = new Column();
    /** The row of its latest attempt. */
    final Column lastAttempt = new Column();

    /** 0 for an id that is no task's. */
    private final Column states = new Column();

    private final Column methods = new Column();
    private final Column parents = new Column();
    private final Column hasChildren = new Column();
    private final Column failureKinds = new Column();
    private final TextColumn labels = new TextColumn();
    private final TextColumn failures = new TextColumn();
    private final List<String> methodNames = new ArrayList<>(List.of(UNKNOWN_METHOD));
    private final Map<String, Integer> methodNumbers = new HashMap<>(Map.of(UNKNOWN_METHOD, 0));
    private final List<FailureKind> kinds = new ArrayList<>();
    private final Map<List<String>, Integer> kindNumbers = new HashMap<>();
    private long lowestId = Long.MAX_VALUE;
    private long highestId;

    /** Ascending. */
    public LongStream ids() {
        return LongStream.rangeClosed(lowestId, highestId).filter(this::has);
    }

    public boolean has(long id) {
        return states.get(id) != 0;
    }

    public TaskRow get(long id) {
        TaskState state = stateOf(id);
        return new TaskRow(
                id,
                methodOf(id),
                labelOf(id),
                parents.get(id),
                state,
                calledNanos.get(id),
                resultBytes.get(id),
                state == TaskState.FAILED ? failures.get(id) : "");
    }

    public TaskState stateOf(long id) {
        return STATES[states.getInt(id) - 1];
    }

    public String methodOf(long id) {
        return methodNames.get(methods.getInt(id));
    }

    public String labelOf(long id) {
        return labels.get(id);
    }

    /** For a task that has failed. */
    public FailureKind failureOf(long id) {
        return kinds.get(failureKinds.getInt(id));
    }

    boolean callsTasks(long id) {
        return hasChildren.get(id) != 0;
    }

    void onCalled(long id, String method, String label, long parent, long nanos) {
        setState(id, TaskState.WAITING);
        methods.set(id, methodNumbers.computeIfAbsent(method, name -> {
            methodNames.add(name);
            return methodNames.size() - 1;
        }));
        labels.set(id, label);
        parents.set(id, parent);
        calledNanos.set(id, nanos);
        resultBytes.set(id, 0);
        if (parent != 0) {
            hasChildren.set(parent, 1);
        }
    }

    /** Damage may have cost the record of the call. */
    void ensure(long id, long nanos) {
        if (!has(id)) {
            onCalled(id, UNKNOWN_METHOD, "", 0, nanos);
        }
    }

    @SuppressWarnings("EnumOrdinal") // The number never leaves this table.
    void setState(long id, TaskState state) {
        states.set(id, state.ordinal() + 1L);
        lowestId = Math.min(lowestId, id);
        highestId = Math.max(highestId, id);
    }

    void onFailed(long id, TaskFailure failure) {
        setState(id, TaskState.FAILED);
        String sentence = failure.task() + " " + failure.what();
        failures.set(
                id,
                sentence.length() > FAILURE_CHARACTERS ? sentence.substring(0, FAILURE_CHARACTERS) + "..." : sentence);
        failureKinds.set(id, kindNumbers.computeIfAbsent(FailureKind.keyOf(methodOf(id), failure), key -> {
            kinds.add(new FailureKind(id, failure));
            return kinds.size() - 1;
        }));
    }
}
