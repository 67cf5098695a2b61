package dev.offload.internal.processor;

import com.palantir.javapoet.ClassName;
import dev.offload.spi.TaskInvoker;
import java.util.HashMap;
import java.util.Map;
import javax.lang.model.element.TypeElement;
import javax.lang.model.util.ElementFilter;
import javax.lang.model.util.Elements;

/** Names the stubs of one compilation, and sees that each name is free. */
final class StubNames {
    private final Map<ClassName, ClassName> ownersByStub = new HashMap<>();

    static ClassName of(TypeElement owner) {
        ClassName name = ClassName.get(owner);
        return ClassName.get(name.packageName(), name.simpleName() + "Tasks");
    }

    void claim(TypeElement owner, Elements elements) throws Misuse {
        ClassName stub = of(owner);
        ClassName rival = ownersByStub.putIfAbsent(stub, ClassName.get(owner));
        if (rival != null) {
            throw new Misuse(owner, "%s and %s would both have the stub %s. Rename one of them.", rival, owner, stub);
        }
        TypeElement existing = elements.getTypeElement(elements.getModuleOf(owner), stub.canonicalName());
        if (existing != null && !isStub(existing)) {
            throw new Misuse(
                    owner,
                    "the stub of %s would be %s, but that class exists already. Rename one of the two classes.",
                    owner,
                    stub);
        }
    }

    /** The stub of an earlier build may be on the class path, and is simply replaced. */
    private static boolean isStub(TypeElement type) {
        return ElementFilter.typesIn(type.getEnclosedElements()).stream()
                .flatMap(nested -> nested.getInterfaces().stream())
                .anyMatch(implemented -> MentionedTypes.is(implemented, TaskInvoker.class));
    }
}
