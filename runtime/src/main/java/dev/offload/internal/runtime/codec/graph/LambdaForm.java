package dev.offload.internal.runtime.codec.graph;

import dev.offload.internal.runtime.codec.types.Lambdas;
import dev.offload.internal.runtime.codec.types.Parts;
import dev.offload.internal.runtime.codec.types.Slot;
import org.jspecify.annotations.Nullable;

/** A lambda or a method reference, serializable or not: where it was written, and what it captured. */
final class LambdaForm implements Form {
    private final Slot[] captured;
    private volatile @Nullable String site;

    LambdaForm(Class<?> type) {
        captured = Lambdas.capturedFields(type).stream().map(Slot::new).toArray(Slot[]::new);
    }

    @Override
    public Parts write(GraphWriter writer, Object value) throws Throwable {
        String text = site;
        if (text == null) {
            text = Lambdas.siteOf(value).text();
            site = text;
        }
        writer.out.writeByte(Tag.LAMBDA);
        writer.writeName(text);
        @Nullable Object[] values = new Object[captured.length];
        for (int i = 0; i < values.length; i++) {
            values[i] = captured[i].get(value);
        }
        return Parts.ofFields(values);
    }

    /** The lambda is made empty, so that what it captured can refer back to it. */
    static Assembly read(GraphReader reader) throws Throwable {
        Object copy = (Object) reader.catalog.lambdaFactory(reader.readName()).invokeExact();
        return Assembly.into(copy, ((LambdaForm) Forms.of(copy.getClass())).captured);
    }
}
