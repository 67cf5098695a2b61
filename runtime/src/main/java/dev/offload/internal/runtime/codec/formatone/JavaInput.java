package dev.offload.internal.runtime.codec.formatone;

import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectStreamClass;
import java.lang.reflect.Proxy;
import org.jspecify.annotations.Nullable;

/** Reads what a {@link JavaOutput} wrote, and finds classes with the codec's loader. */
final class JavaInput extends ObjectInputStream {
    private final Graph graph;
    private final ClassLoader loader;
    private String lastClassName = "value";
    private @Nullable Object handedOver;

    JavaInput(Graph graph, ClassLoader loader) throws IOException {
        super(graph.in);
        this.graph = graph;
        this.loader = loader;
        enableResolveObject(true);
    }

    /** The best guess at what was being read when the stream failed. */
    String lastClassName() {
        return lastClassName;
    }

    void readPartAndEnd() throws IOException, ClassNotFoundException {
        handedOver = graph.read();
        readObject();
    }

    @Override
    protected ObjectStreamClass readClassDescriptor() throws IOException, ClassNotFoundException {
        ObjectStreamClass stored = super.readClassDescriptor();
        for (var mark : Handover.STORED_NAMES.entrySet()) {
            if (mark.getValue().equals(stored.getName())) {
                return ObjectStreamClass.lookup(mark.getKey());
            }
        }
        return stored;
    }

    @Override
    protected Class<?> resolveClass(ObjectStreamClass description) throws IOException, ClassNotFoundException {
        String name = description.getName();
        if (name.startsWith(Handover.class.getName())) {
            return Class.forName(name);
        }
        lastClassName = name;
        try {
            return Class.forName(name, false, loader);
        } catch (ClassNotFoundException e) {
            // This knows the primitive types.
            return super.resolveClass(description);
        }
    }

    @Override
    @SuppressWarnings("deprecation") // The stream wants the class, not an instance.
    protected Class<?> resolveProxyClass(String[] names) throws ClassNotFoundException {
        Class<?>[] interfaces = new Class<?>[names.length];
        for (int i = 0; i < names.length; i++) {
            interfaces[i] = Class.forName(names[i], false, loader);
        }
        return Proxy.getProxyClass(loader, interfaces);
    }

    @Override
    protected @Nullable Object resolveObject(Object value) {
        return value instanceof Handover.Start || value instanceof Handover.End ? handedOver : value;
    }
}
