package dev.offload.internal.processor;

import javax.annotation.processing.Messager;
import javax.lang.model.element.AnnotationMirror;
import javax.lang.model.element.AnnotationValue;
import javax.lang.model.element.Element;
import javax.tools.Diagnostic;
import org.jspecify.annotations.Nullable;

/** A mistake in the user's code, with its place there. The message says what to do. */
final class Misuse extends Exception {
    private final Element element;
    private final @Nullable AnnotationMirror annotation;
    private final @Nullable AnnotationValue value;

    @SuppressWarnings("AnnotateFormatMethod") // That annotation would be one more jar on every user's class path.
    Misuse(Element element, String format, Object... arguments) {
        this(format.formatted(arguments), element, null, null);
    }

    Misuse(String message, Element element, @Nullable AnnotationMirror annotation, @Nullable AnnotationValue value) {
        super(message);
        this.element = element;
        this.annotation = annotation;
        this.value = value;
    }

    void reportTo(Messager messager) {
        messager.printMessage(Diagnostic.Kind.ERROR, getMessage(), element, annotation, value);
    }
}
