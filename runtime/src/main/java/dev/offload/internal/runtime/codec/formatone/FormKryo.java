package dev.offload.internal.runtime.codec.formatone;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.Registration;
import com.esotericsoftware.kryo.Serializer;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import com.esotericsoftware.kryo.util.DefaultClassResolver;
import com.esotericsoftware.kryo.util.IdentityObjectIntMap;
import com.esotericsoftware.kryo.util.MapReferenceResolver;
import dev.offload.internal.runtime.codec.bytes.Failure;
import dev.offload.internal.runtime.codec.types.StoredNames;
import java.io.IOException;
import java.util.IdentityHashMap;
import org.jspecify.annotations.Nullable;

/** A Kryo that names classes and tracks references, and leaves the content of each object to a {@link Form}. */
@SuppressWarnings("rawtypes") // Kryo's signatures are raw.
final class FormKryo extends Kryo {
    private final Graph graph;
    private final IdentityHashMap<Class<?>, Registration> registrations = new IdentityHashMap<>();

    FormKryo(Graph graph, ClassLoader loader) {
        super(new Names(), null);
        this.graph = graph;
        setClassLoader(loader);
        setAutoReset(false);
        setRegistrationRequired(false);
        setReferenceResolver(new References());
        // These replace Kryo's own ids, which are not ours to keep fixed.
        for (Forms.Fixed fixed : Forms.fixed()) {
            Registration registration = registrationOf(fixed.type(), fixed.form(), fixed.id());
            registrations.put(fixed.type(), getClassResolver().register(registration));
        }
    }

    Form formOf(Class<?> type) {
        return ((FormSerializer) getRegistration(type).getSerializer()).form;
    }

    @Override
    public Registration getRegistration(Class type) {
        Registration registration = registrations.get(type);
        if (registration == null) {
            Class<?> standIn = Forms.standInFor(type);
            registration = standIn == null
                    ? registrationOf(type, Forms.named(type), DefaultClassResolver.NAME)
                    : getRegistration(standIn);
            registrations.put(type, registration);
        }
        return registration;
    }

    /** Names an enum constant that has a body by its enum, since the body's class is only numbered. */
    @Override
    public Registration writeClass(Output output, @Nullable Class type) {
        return super.writeClass(
                output, type == null ? null : getRegistration(type).getType());
    }

    private Registration registrationOf(Class<?> type, Form form, int id) {
        return new Registration(type, new FormSerializer(form), id);
    }

    private final class FormSerializer extends Serializer<Object> {
        private final Form form;

        FormSerializer(Form form) {
            this.form = form;
        }

        @Override
        public void write(Kryo kryo, Output output, Object value) {
            try {
                form.write(graph, value);
            } catch (IOException | ReflectiveOperationException e) {
                throw Failure.of(e);
            }
        }

        @Override
        public Object read(Kryo kryo, Input input, Class<?> type) {
            try {
                return form.read(graph);
            } catch (Throwable thrown) {
                throw Failure.of(thrown).about(type);
            }
        }
    }

    /** Writes names as Kryo does, but the stored ones. */
    private static final class Names extends DefaultClassResolver {
        @Override
        protected void writeName(Output output, Class type, Registration registration) {
            String name = StoredNames.of(type);
            if (classToNameId == null) {
                classToNameId = new IdentityObjectIntMap<>();
            }
            if (name.equals(type.getName()) || classToNameId.containsKey(type)) {
                super.writeName(output, type, registration);
                return;
            }
            output.writeByte(NAME + 2);
            classToNameId.put(type, nextNameId);
            output.writeVarInt(nextNameId++, true);
            output.writeAscii(name);
        }

        @Override
        protected Class getTypeByName(String name) {
            Class<?> own = StoredNames.classOf(name);
            return own != null ? own : super.getTypeByName(name);
        }
    }

    private final class References extends MapReferenceResolver {
        @Override
        public boolean useReferences(Class type) {
            return formOf(type).isTracked();
        }

        @Override
        public Object getReadObject(Class type, int id) {
            graph.countBackReference();
            return super.getReadObject(type, id);
        }
    }
}
