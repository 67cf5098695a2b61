package dev.offload.internal.runtime.codec.graph;

import dev.offload.internal.runtime.codec.bytes.Failure;
import dev.offload.internal.runtime.codec.bytes.Plain;
import dev.offload.internal.runtime.codec.bytes.ResidentNames;
import dev.offload.internal.runtime.codec.types.LambdaSite;
import dev.offload.internal.runtime.codec.types.StoredNames;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What one codec has found out about the classes of its loader. */
public final class Catalog {
    /** The form of a class, and the static fields that may hold one of its objects. */
    record Kind(Form form, StaticFields.@Nullable Holders holders) {}

    final ClassLoader loader;
    final @Nullable ResidentNames residents;
    final UserCodecs userCodecs;
    final StaticFields statics;

    /** The constants whose content is being written, and which are ordinary objects within it. */
    final Set<Object> openConstants = Collections.newSetFromMap(new IdentityHashMap<>());

    private final IdentityHashMap<Class<?>, Kind> kinds = new IdentityHashMap<>();
    private final Map<String, Class<?>> classes = new HashMap<>();
    private final Map<Field, Optional<Constant.Arrival>> arrivals = new HashMap<>();
    private final Map<String, MethodHandle> lambdas = new HashMap<>();

    public Catalog(ClassLoader loader, @Nullable ResidentNames residents) {
        this.loader = loader;
        this.residents = residents;
        userCodecs = new UserCodecs(loader);
        statics = new StaticFields(loader);
        for (Plain plain : Plain.values()) {
            Class<?> primitive = MethodType.methodType(plain.type).unwrap().returnType();
            classes.put(primitive.getName(), primitive);
        }
        classes.put("void", void.class);
    }

    Kind kindOf(Class<?> type) {
        Kind kind = kinds.get(type);
        if (kind == null) {
            Form form = Plain.of(type) == null ? userCodecs.formOf(type) : null;
            form = form == null ? Forms.of(type) : form;
            kind = new Kind(form, form.isTracked() ? statics.holdersOf(type) : null);
            kinds.put(type, kind);
        }
        return kind;
    }

    /** Null unless the object is to arrive as the receiver's own. */
    @Nullable
    Constant constantOf(Kind kind, Object value) {
        List<Field> fields = kind.holders == null ? List.of() : kind.holders.fieldsThatHold(value);
        if (fields.isEmpty() || openConstants.size() >= Constant.MOST_NESTED || openConstants.contains(value)) {
            return null;
        }
        for (Field field : fields) {
            Constant constant = arrivals.computeIfAbsent(field, first -> Sentinels.classify(field, value))
                    .map(arrival -> Constant.of(this, field, value, arrival))
                    .orElse(null);
            if (constant != null) {
                return constant;
            }
        }
        return null;
    }

    MethodHandle lambdaFactory(String text) throws Exception {
        MethodHandle factory = lambdas.get(text);
        if (factory == null) {
            LambdaSite site = LambdaSite.parse(text);
            try {
                factory = site.link(classNamed(site.owner()));
            } catch (NoSuchMethodException e) {
                throw new Failure("its code is no longer in that class", e).about("lambda of " + site.owner());
            }
            lambdas.put(text, factory);
        }
        return factory;
    }

    Class<?> classNamed(String name) throws ClassNotFoundException {
        Class<?> type = classes.get(name);
        if (type == null) {
            Class<?> own = StoredNames.classOf(name);
            type = own != null ? own : Class.forName(name, false, loader);
            classes.put(name, type);
        }
        return type;
    }
}
