package dev.offload.internal.runtime.rank;

import static java.util.Objects.requireNonNull;

import dev.offload.TaskContext;
import dev.offload.device.Device;
import dev.offload.internal.devices.DeviceSession;
import dev.offload.internal.fault.FaultPoint;
import dev.offload.internal.runtime.codec.Codec;
import dev.offload.internal.runtime.codec.Payload;
import dev.offload.internal.runtime.wire.Report;
import dev.offload.internal.runtime.wire.StagedFile;
import dev.offload.internal.runtime.wire.TaskHeader;
import dev.offload.internal.runtime.wire.Types;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The context of one attempt. */
final class AttemptContext implements TaskContext {
    private final RankSetup rank;
    private final RankLocals locals;
    private final RankControl control;
    private final Reporter reporter;
    private final Codec codec;
    private final TaskHeader task;
    private final Thread taskThread = Thread.currentThread();
    private @Nullable Payload lastSave;
    private @Nullable AttemptFiles files;
    private @Nullable Loan loan;
    private boolean passedMidway;
    private boolean ended;

    AttemptContext(
            RankSetup rank, RankLocals locals, RankControl control, Reporter reporter, Codec codec, TaskHeader task) {
        this.rank = rank;
        this.locals = locals;
        this.control = control;
        this.reporter = reporter;
        this.codec = codec;
        this.task = task;
    }

    @Override
    public int rank() {
        return rank.number();
    }

    @Override
    public String node() {
        return rank.node();
    }

    @Override
    public int cores() {
        return rank.cores();
    }

    @Override
    public int attempt() {
        return task.number();
    }

    @Override
    public boolean isCancelled() {
        return control.isCancelled(task.attempt());
    }

    @Override
    public long seed() {
        return task.seed();
    }

    @Override
    public synchronized Path scratch() {
        return files().scratch();
    }

    @Override
    public synchronized Path outputFile(Path target) {
        return files().stage(target);
    }

    @Override
    public void save(Object progress) {
        requireTaskThread();
        Payload encoded = codec.encode(requireNonNull(progress, "progress"));
        lastSave = encoded;
        Payload sent = loan != null && loan.writes() ? loan.encodeSave(progress) : encoded;
        control.awaitSave(task.attempt(), () -> reporter.report(Report.SAVED, task, 0, sent));
        passMidway();
    }

    @Override
    public <T> Optional<T> lastSave(Class<T> type) {
        requireTaskThread();
        return lastSave == null ? Optional.empty() : Optional.of(Types.cast(type, codec.decode(lastSave)));
    }

    @Override
    public <T> T local(Object key, Supplier<? extends T> factory) {
        return locals.get(key, factory);
    }

    @Override
    public Device device() {
        DeviceSession session = loan == null ? null : loan.session();
        if (session == null) {
            throw new IllegalStateException(
                    "the task has no device. Ask for one with @Offload(device = DeviceKind.ANY).");
        }
        return session;
    }

    @Override
    public <T> T require(Class<T> type) {
        DeviceSession session = loan == null ? null : loan.session();
        T found = session == null ? null : type == Device.class ? type.cast(session) : session.handle(type);
        if (found == null) {
            throw new IllegalStateException("rank " + rank() + " on " + node() + " provides no " + type.getName());
        }
        return found;
    }

    void setLoan(Loan loan) {
        this.loan = loan;
    }

    @Nullable
    Loan loan() {
        return loan;
    }

    void startFromSave(TaskStream tasks) {
        lastSave =
                loan != null && loan.writes() ? codec.encode(loan.restoreSave(tasks.nextPart())) : tasks.nextPayload();
    }

    void passMidway() {
        if (!passedMidway) {
            passedMidway = true;
            control.pass(FaultPoint.DURING_TASK, task.flags(), task.attempt());
        }
    }

    synchronized List<StagedFile> sealOutputs() throws IOException {
        return files == null ? List.of() : files.sealOutputs();
    }

    synchronized void end(boolean succeeded) {
        ended = true;
        if (files != null) {
            files.cleanUp(succeeded && !isCancelled());
        }
    }

    private AttemptFiles files() {
        if (ended) {
            throw new IllegalStateException("a TaskContext cannot be used after its task has returned");
        }
        if (files == null) {
            files = new AttemptFiles(rank, task.attempt());
        }
        return files;
    }

    private void requireTaskThread() {
        if (!Thread.currentThread().equals(taskThread) || ended) {
            throw new IllegalStateException("only a task's own thread can use its saves, and only while the task runs");
        }
    }
}
