package dev.offload.internal.runtime.codec.graph;

import dev.offload.Input;
import dev.offload.Resident;
import dev.offload.internal.runtime.codec.bytes.BufferElements;
import dev.offload.internal.runtime.codec.bytes.Failure;
import dev.offload.internal.runtime.codec.bytes.Plain;
import dev.offload.internal.runtime.codec.collections.Container;
import dev.offload.internal.runtime.codec.collections.SentOrder;
import dev.offload.internal.runtime.codec.types.Classes;
import dev.offload.internal.runtime.codec.types.Hooks;
import dev.offload.internal.runtime.codec.types.Lambdas;
import dev.offload.internal.runtime.codec.types.Leaf;
import dev.offload.internal.runtime.codec.types.Parts;
import dev.offload.internal.runtime.codec.types.Refusals;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.Proxy;
import java.util.Collections;

/** Decides which form each class takes, unless the user has a codec for it. */
final class Forms {
    private static final ClassValue<Form> OWN_FORMS = new ClassValue<>() {
        @Override
        protected Form computeValue(Class<?> type) {
            String refusal = Refusals.reasonFor(type);
            if (refusal != null) {
                return refusing(refusal);
            }
            Layout layout = new Layout(type);
            return layout.hasHooks() ? new HookedForm(layout) : new FieldsForm(layout);
        }
    };

    private static final ClassValue<Form> FORMS = new ClassValue<>() {
        @Override
        protected Form computeValue(Class<?> type) {
            return choose(type);
        }
    };

    private Forms() {}

    static Form of(Class<?> type) {
        return FORMS.get(type);
    }

    /** The form that copies an object's own state, whatever {@code writeReplace} says. */
    static Form ownForm(Class<?> type) {
        return OWN_FORMS.get(type);
    }

    static <F extends Form> F ownForm(Class<?> type, Class<F> written) {
        Form form = ownForm(type);
        if (!written.isInstance(form)) {
            throw Layout.changed();
        }
        return written.cast(form);
    }

    private static Form choose(Class<?> type) {
        Plain plain = Plain.of(type);
        if (plain != null) {
            return SimpleForms.of(plain);
        }
        if (type == BufferElements.class) {
            return SimpleForms.BUFFER_ELEMENTS;
        }
        if (type.isArray()) {
            return SimpleForms::writeArray;
        }
        if (Enum.class.isAssignableFrom(type) || type == Class.class) {
            return SimpleForms.BY_NAME;
        }
        if (Input.class.isAssignableFrom(type) && !Resident.class.isAssignableFrom(type)) {
            return refusing("a Task or an Input cannot be inside a value; "
                    + "pass it as an argument itself, or several through Input.all");
        }
        Leaf leaf = Leaf.of(type);
        if (leaf != null) {
            return SimpleForms.of(leaf);
        }
        if (SentOrder.class.isAssignableFrom(type)
                || type == HashBases.Twin.class
                || (Classes.isJdk(type) && Container.rebuilds(type))) {
            return new CollectionForm();
        }
        if (Lambdas.isLambda(type)) {
            return new LambdaForm(type);
        }
        if (Proxy.isProxyClass(type)) {
            return SimpleForms::writeProxy;
        }
        Rebuilt rebuilt = Rebuilt.of(type);
        if (rebuilt != null) {
            return rebuilt;
        }
        // The wrappers' replacements are for Java 1.3, and would be in the way of cycles.
        MethodHandle replace = type.getNestHost() == Collections.class ? null : Hooks.inherited(type, "writeReplace");
        return replace == null ? ownForm(type) : (writer, value) -> writeReplaced(writer, value, replace);
    }

    private static Parts writeReplaced(GraphWriter writer, Object value, MethodHandle replace) throws Throwable {
        Object replacement = (Object) replace.invokeExact(value);
        if (replacement != null && replacement.getClass() == value.getClass()) {
            return ownForm(value.getClass()).write(writer, replacement);
        }
        writer.out.writeByte(Tag.REPLACED);
        return Parts.ingredients(replacement);
    }

    private static Form refusing(String reason) {
        return (writer, value) -> {
            throw new Failure(reason);
        };
    }
}
