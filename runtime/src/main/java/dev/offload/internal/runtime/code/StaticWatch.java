package dev.offload.internal.runtime.code;

import dev.offload.internal.runtime.code.classfile.CallSite;
import dev.offload.internal.runtime.code.classfile.MethodCode;
import dev.offload.internal.runtime.code.classfile.MethodCode.StaticUse;
import dev.offload.internal.runtime.code.classfile.PlatformCalls;
import dev.offload.internal.runtime.code.classfile.Program;
import java.util.ArrayList;
import java.util.ConcurrentModificationException;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Tells, call after call, whether a static field that a task only reads is on the host what it is on a rank. Where it
 * cannot know, it says that it is. Safe for many threads.
 */
final class StaticWatch {
    // A large value is read at every call at first, and later only so often that it takes a few percent of the time.
    private static final long ALWAYS_READ_SIZE = 64;
    private static final long FIRST_ALLOWANCE = 20_000_000;
    private static final long NANOS_PER_ELEMENT = 400;

    /** A value that passed. */
    private record Passed(@Nullable Object value, long hash, long size, boolean isChangeable) {}

    final StaticField field;
    private final Program program;
    private final Callers callers;
    private final Behaviour task;
    /** The one method by which the task fills the field, if it does. */
    private final @Nullable MethodCode getter;

    private final long startNanos = System.nanoTime();
    private volatile @Nullable Passed passed;
    private volatile boolean isOutOfMainsReach;
    private @Nullable Fingerprint onRanks;
    private boolean isPrepared;
    private boolean contentsCount;
    private long spent;

    private StaticWatch(StaticField field, Behaviour task, Callers callers) {
        this.field = field;
        this.callers = callers;
        program = task.reach.program;
        this.task = task;
        getter = lazyGetterOf(field, task);
    }

    /**
     * One for each field that the task reads, and that neither it, unless lazily, nor another class's initializer sets.
     *
     * @param withInitializers the task's code and that of the initializers which it sets off
     */
    static List<StaticWatch> allOf(Behaviour task, Behaviour withInitializers, Callers callers) {
        Program program = task.reach.program;
        for (StaticUse use : task.staticsAssigned.values()) {
            StaticField field = StaticField.of(use);
            if (field != null && (field.isUpdatedBy(task.reach.methods) || !hasLeftConstant(field, program))) {
                field.assignersInTasks.addAll(task.assignersOf(field.holder));
            }
        }
        List<StaticWatch> watches = new ArrayList<>();
        for (StaticUse use : task.staticsRead.values()) {
            StaticField field = task.reach.isNear(use.owner()) ? StaticField.of(use) : null;
            if (field != null && !task.changersOf(field.holder, field.type).isEmpty()) {
                field.isChangedByTasks = true;
            }
            if (field != null && isOnlyRead(field, task, withInitializers)) {
                watches.add(new StaticWatch(field, task, callers));
            }
        }
        return watches;
    }

    private static boolean hasLeftConstant(StaticField field, Program program) {
        InitialValue constant = field.constant(program);
        return constant != null
                && field.isInitialized()
                && new Fingerprint(field.value(), program, null).hash
                        != new Fingerprint(constant.value(), program, null).hash;
    }

    private static boolean isOnlyRead(StaticField field, Behaviour task, Behaviour withInitializers) {
        Program program = task.reach.program;
        boolean isAssigned = task.staticsAssigned.containsKey(field.holder);
        if ((isAssigned && lazyGetterOf(field, task) == null) || (field.isFinal && field.isChangedByTasks)) {
            return false;
        }
        if (task.hidesCode() || !program.owns(field.owner)) {
            // Code that was not read may fill it, if it has the looks of a cache.
            if (field.isFinal || field.constant(program) == null || field.isUpdatedBy(field.owner.allMethods())) {
                return false;
            }
        }
        Set<MethodCode> writers = withInitializers.writersOf(field.holder, field.type);
        writers.removeAll(task.reach.methods);
        return writers.isEmpty() || field.initializerMethods(program).containsAll(writers);
    }

    /** As in {@code Settings.instance()}, whose object main may change or replace. */
    private static @Nullable MethodCode lazyGetterOf(StaticField field, Behaviour task) {
        Set<MethodCode> assigners = task.assignersOf(field.holder);
        if (assigners.size() != 1 || !CallSite.isReference(field.type) || !field.isUpdatedBy(assigners)) {
            return null;
        }
        MethodCode only = assigners.iterator().next();
        return only.isStatic() && only.signature.contains("()") ? only : null;
    }

    boolean differsFromRanks() {
        if (isOutOfMainsReach || field.assignersInTasks.size() > (getter == null ? 0 : 1) || !field.isInitialized()) {
            return false;
        }
        Object value = field.value();
        if (getter != null && (value == null || field.isChangedByTasks)) {
            return false;
        }
        Passed last = passed;
        boolean isSame = last != null && isSame(value, last.value());
        if (last != null && isSame && (!last.isChangeable() || field.isChangedByTasks)) {
            return false;
        }
        try {
            return compare(value, isSame);
        } catch (ConcurrentModificationException anotherThreadIsAtIt) {
            // The next call looks again.
            return false;
        }
    }

    @SuppressWarnings("ReferenceEquality") // The program's own equals must not run.
    private boolean isSame(@Nullable Object value, @Nullable Object other) {
        return value == other || (PlatformCalls.isImmutable(field.type) && Objects.equals(value, other));
    }

    private synchronized boolean compare(@Nullable Object value, boolean isSame) {
        if (isPrepared && contentsCount == field.isChangedByTasks) {
            isPrepared = false;
            passed = null;
        }
        Passed last = passed;
        if (last != null && isSame && !mayRead(last.size())) {
            return false;
        }
        contentsCount = !field.isChangedByTasks;
        Fingerprint here = fingerprintOf(value);
        if (!isPrepared && !(getter == null ? prepare(here) : prepareLazy())) {
            isOutOfMainsReach = true;
            return false;
        }
        boolean differs;
        if (onRanks != null && (onRanks.hash != here.hash || !here.isOpaque)) {
            differs = onRanks.hash != here.hash;
        } else if (last == null) {
            differs = (contentsCount || here.isOpaque) && Callers.haveAssigned(field);
        } else {
            differs = last.hash() != here.hash || (here.isOpaque && !isSame);
        }
        if (differs && !here.isCutOff()) {
            return true;
        }
        passed = new Passed(value, here.hash, here.size, here.isChangeable);
        return false;
    }

    /** Returns whether the field is worth watching. Only then is the initializer run a second time. */
    private boolean prepare(Fingerprint here) {
        InitialValue initial = field.constant(program);
        if (initial == null || !program.owns(field.owner)) {
            if ((field.isFinal && !here.isChangeable) || !callers.mayWrite(field, Set.of())) {
                return false;
            }
        }
        initial = initial != null ? initial : new SecondRun(field, program, null).value();
        onRanks = initial == null ? null : fingerprintOf(initial.value());
        isPrepared = true;
        return true;
    }

    /** What the getter makes may depend on another field that the task sets, and then it cannot be foreseen. */
    private boolean prepareLazy() {
        Behaviour filling = new Behaviour(new Reach(program, false).add(getter));
        boolean isForeseeable = filling.staticsRead.values().stream()
                .filter(read -> !read.holder().equals(field.holder))
                .allMatch(read -> filling.reach.methods.containsAll(task.writersOf(read.holder(), read.type())));
        InitialValue filled = isForeseeable && callers.mayWrite(field, task.reach.methods)
                ? new SecondRun(field, program, getter).value()
                : null;
        onRanks = filled == null ? null : fingerprintOf(filled.value());
        isPrepared = onRanks != null && !onRanks.isOpaque;
        return isPrepared;
    }

    private boolean mayRead(long size) {
        if (size > ALWAYS_READ_SIZE) {
            if (spent > FIRST_ALLOWANCE + (System.nanoTime() - startNanos) / NANOS_PER_ELEMENT) {
                return false;
            }
            spent += size;
        }
        return true;
    }

    private Fingerprint fingerprintOf(@Nullable Object value) {
        return new Fingerprint(value, program, contentsCount ? task.fieldsRead : null);
    }
}
