package dev.offload.internal.processor;

import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.type.WildcardType;

/** Finds the classes that a type names: {@code List<? extends Shot>[]} names {@code List} and {@code Shot}. */
final class MentionedTypes {
    private MentionedTypes() {}

    /** A type variable names nothing: its bounds are visited where it is declared. */
    static Stream<DeclaredType> in(TypeMirror type) {
        return switch (type.getKind()) {
            case ARRAY -> in(((ArrayType) type).getComponentType());
            case ERROR -> Stream.of((DeclaredType) type);
            case DECLARED -> {
                DeclaredType declared = (DeclaredType) type;
                Stream<TypeMirror> parts =
                        Stream.concat(Stream.of(declared.getEnclosingType()), declared.getTypeArguments().stream());
                yield Stream.concat(Stream.of(declared), parts.flatMap(MentionedTypes::in));
            }
            case WILDCARD -> {
                WildcardType wildcard = (WildcardType) type;
                yield Stream.of(wildcard.getExtendsBound(), wildcard.getSuperBound())
                        .filter(Objects::nonNull)
                        .flatMap(MentionedTypes::in);
            }
            default -> Stream.empty();
        };
    }

    /** All that a stub has to repeat. That leaves out the exceptions. */
    static List<DeclaredType> inSignature(ExecutableElement method) {
        Stream<TypeMirror> bounds = method.getTypeParameters().stream().flatMap(each -> each.getBounds().stream());
        Stream<TypeMirror> parameters = method.getParameters().stream().map(Element::asType);
        return Stream.concat(Stream.concat(bounds, parameters), Stream.of(method.getReturnType()))
                .flatMap(MentionedTypes::in)
                .toList();
    }

    static boolean areResolved(ExecutableElement method) {
        return inSignature(method).stream().noneMatch(type -> type.getKind() == TypeKind.ERROR);
    }

    static boolean is(TypeMirror type, Class<?> expected) {
        return type instanceof DeclaredType declared
                && declared.asElement() instanceof TypeElement element
                && element.getQualifiedName().contentEquals(expected.getCanonicalName());
    }
}
