package dev.offload.internal.runtime.codec.formatone;

import dev.offload.internal.runtime.codec.bytes.Failure;
import dev.offload.internal.runtime.codec.bytes.Plain;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.lang.invoke.MethodHandle;
import java.util.HashMap;
import java.util.Map;

/** The Java serialization stream of one graph. */
final class JavaOutput extends ObjectOutputStream {
    private final Graph graph;
    private final Map<Object, Object> internedValues = new HashMap<>();

    JavaOutput(Graph graph) throws IOException {
        super(graph.out);
        this.graph = graph;
        enableReplaceObject(true);
    }

    /** Leaves nothing in the buffer, so that the graph can write next. */
    void writeAndFlush(Object value) throws IOException {
        writeObject(value);
        flush();
    }

    @Override
    protected void writeClassDescriptor(ObjectStreamClass description) throws IOException {
        String mark = Handover.STORED_NAMES.get(description.forClass());
        if (mark == null) {
            super.writeClassDescriptor(description);
            return;
        }
        // The descriptor of a class with no serialized field.
        writeUTF(mark);
        writeLong(description.getSerialVersionUID());
        writeByte(SC_SERIALIZABLE);
        writeShort(0);
    }

    @Override
    protected Object replaceObject(Object value) throws IOException {
        if (value == null || value instanceof Handover.Start || value instanceof Enum) {
            return value;
        }
        // An end mark comes round again only after writeUnshared.
        if (value instanceof Handover.End end) {
            return handOver(end.part);
        }
        Plain plain = Plain.of(value.getClass());
        if (plain != null && !plain.isArray()) {
            // Whether two equal strings or boxes are one object must not change the bytes.
            return internedValues.computeIfAbsent(value, first -> first);
        }
        if (value.getClass().getName().equals("java.util.CollSer")) {
            return handOver(resolve(value));
        }
        return graph.formOf(value) instanceof JavaForm ? value : handOver(value);
    }

    private Object handOver(Object part) throws IOException {
        writeAndFlush(new Handover.Start());
        graph.write(part);
        return new Handover.End(part);
    }

    /**
     * Undoes the replacement that {@code Set.of} and its kin make before this stream is asked, whose order differs
     * between JVMs. The JDK exports this factory for serialization libraries, but javac warns about naming it.
     */
    private static Object resolve(Object replacement) {
        try {
            Class<?> factoryClass = Class.forName("sun.reflect.ReflectionFactory");
            Object factory = factoryClass.getMethod("getReflectionFactory").invoke(null);
            MethodHandle readResolve = (MethodHandle) factoryClass
                    .getMethod("readResolveForSerialization", Class.class)
                    .invoke(factory, replacement.getClass());
            return readResolve.invoke(replacement);
        } catch (Throwable thrown) {
            throw Failure.of(thrown);
        }
    }
}
