package dev.offload.internal.runtime.codec.formatone;

import dev.offload.internal.runtime.codec.bytes.ChunkOutput;
import dev.offload.internal.runtime.codec.bytes.Failure;
import dev.offload.internal.runtime.codec.bytes.ResidentNames;
import dev.offload.internal.runtime.codec.bytes.StreamInput;
import dev.offload.internal.runtime.codec.collections.SentOrder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Walks the objects of one call, in either direction. It cannot be used again after a failure. */
public final class Graph {
    /** Fits a default stack even when interpreted, so that a warm sender never writes what a cold rank cannot read. */
    static final int MAX_DEPTH = 1000;

    static {
        // Kryo would otherwise touch sun.misc.Unsafe as it loads, which JDK 24 and later warn about.
        System.getProperties().putIfAbsent("kryo.unsafe", "false");
    }

    final ChunkOutput out;
    final StreamInput in;
    final @Nullable ResidentNames residents;

    private final FormKryo kryo;
    private final Set<Object> unbuilt = Collections.newSetFromMap(new IdentityHashMap<>());
    private final Set<Form> usedForms = Collections.newSetFromMap(new IdentityHashMap<>());
    private final List<Runnable> repairs = new ArrayList<>();
    private @Nullable JavaOutput javaOutput;
    private @Nullable JavaInput javaInput;
    private boolean started;
    private int depth;
    private long backReferences;

    public Graph(ClassLoader loader, ChunkOutput out, StreamInput in, @Nullable ResidentNames residents) {
        this.residents = residents;
        this.out = out;
        this.in = in;
        kryo = new FormKryo(this, loader);
    }

    public void writeRoot(Object value) {
        SentOrder.WRITING_FORMAT_ONE.set(true);
        try {
            write(value);
        } finally {
            SentOrder.WRITING_FORMAT_ONE.remove();
        }
    }

    void write(@Nullable Object value) {
        started = true;
        if (value == null) {
            kryo.writeClass(out, null);
            return;
        }
        try {
            boolean builtLast = formOf(value).isBuiltLast(value);
            if (builtLast && !unbuilt.add(value)) {
                throw new Failure("it is part of a cycle, but can only be rebuilt after its contents; "
                        + "pass an ordinary object of the cycle instead");
            }
            if (++depth > MAX_DEPTH) {
                throw Failure.tooDeep();
            }
            kryo.writeClassAndObject(out, value);
            depth--;
            if (builtLast) {
                unbuilt.remove(value);
            }
        } catch (Throwable thrown) {
            throw Failure.of(thrown).about(value.getClass());
        }
    }

    public @Nullable Object read() {
        started = true;
        return kryo.readClassAndObject(in);
    }

    /** Runs the repairs, and forgets every object. */
    public void finish() {
        if (!started) {
            return;
        }
        started = false;
        repairs.forEach(Runnable::run);
        repairs.clear();
        usedForms.clear();
        javaOutput = null;
        javaInput = null;
        kryo.reset();
    }

    Form formOf(Object value) {
        try {
            return kryo.formOf(value.getClass());
        } catch (Failure refusal) {
            throw refusal.about(value.getClass());
        }
    }

    /** Makes the object that is being read known to those of its parts that refer back to it. */
    void announce(Object copy) {
        kryo.reference(copy);
    }

    boolean isFirstUse(Form form) {
        return usedForms.add(form);
    }

    /** Grows whenever something is read that may lead to an object whose fields are not all set yet. */
    long backReferences() {
        return backReferences;
    }

    void countBackReference() {
        backReferences++;
    }

    /** Runs the repair once every object is complete. */
    void repairLater(Runnable repair) {
        repairs.add(repair);
    }

    JavaOutput javaOutput() throws IOException {
        if (javaOutput == null) {
            javaOutput = new JavaOutput(this);
        }
        return javaOutput;
    }

    JavaInput javaInput() throws IOException {
        if (javaInput == null) {
            javaInput = new JavaInput(this, kryo.getClassLoader());
        }
        return javaInput;
    }
}
