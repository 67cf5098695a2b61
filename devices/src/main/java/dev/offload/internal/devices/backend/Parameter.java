package dev.offload.internal.devices.backend;

import java.util.EnumSet;
import java.util.Set;
import java.util.StringJoiner;

/** A kernel's parameter: how its code declares it, and which scalars and arrays may be passed for it. */
public record Parameter(String declaration, Set<Element> scalars, Set<Element> arrays) {
    public static Parameter scalar(String declaration, Set<Element> elements) {
        return new Parameter(declaration, elements, Set.of());
    }

    public static Parameter array(String declaration, Set<Element> elements) {
        return new Parameter(declaration, Set.of(), elements);
    }

    /** A parameter of which only the size is known. An array is passed as its 64-bit address. */
    public static Parameter sized(String declaration, long bytes) {
        Set<Element> scalars = EnumSet.allOf(Element.class);
        scalars.removeIf(element -> element.bytes != bytes);
        return new Parameter(declaration, scalars, bytes == Long.BYTES ? EnumSet.allOf(Element.class) : Set.of());
    }

    /** What to pass, in Java's words. */
    public String wanted() {
        StringJoiner choices = new StringJoiner(" or ").setEmptyValue("nothing that a launch can pass");
        scalars.forEach(element -> choices.add(element.javaName()));
        if (arrays.size() == Element.values().length) {
            choices.add("a DeviceArray");
        } else {
            arrays.forEach(element -> choices.add("DeviceArray<" + element.javaName() + "[]>"));
        }
        return choices.toString();
    }
}
