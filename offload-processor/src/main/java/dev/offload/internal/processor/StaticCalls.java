package dev.offload.internal.processor;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.ImportTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import java.util.List;
import java.util.stream.Stream;
import javax.lang.model.element.TypeElement;
import javax.lang.model.util.Elements;

/** Works out from the imports which class of the JDK a call goes to, since a processor runs before names are resolved. */
final class StaticCalls {
    private final TypeElement owner;
    private final CompilationUnitTree unit;
    private final Elements elements;

    StaticCalls(TypeElement owner, CompilationUnitTree unit, Elements elements) {
        this.owner = owner;
        this.unit = unit;
        this.elements = elements;
    }

    /** The qualified names of the classes that may declare the method. None if a name of the program's is in the way. */
    List<String> classesOf(MethodInvocationTree call) {
        ExpressionTree method = call.getMethodSelect();
        if (!(method instanceof MemberSelectTree member)) {
            return isMember(method.toString()) ? List.of() : staticallyImported(method.toString());
        }
        if (!(member.getExpression() instanceof IdentifierTree)) {
            return List.of(member.getExpression().toString());
        }
        String name = member.getExpression().toString();
        List<String> packages = scopesOfImports(name, false).toList();
        if (isMember(name) || (packages.isEmpty() && isInPackage(name))) {
            return List.of();
        }
        return (packages.isEmpty()
                        ? Stream.concat(scopesOfImports("*", false), Stream.of("java.lang"))
                        : packages.stream())
                .map(scope -> scope + "." + name)
                .toList();
    }

    private List<String> staticallyImported(String name) {
        List<String> byName = scopesOfImports(name, true).toList();
        List<String> scopes = byName.isEmpty() ? scopesOfImports("*", true).toList() : byName;
        // An overload from a class of the program's may be the one that is meant.
        return scopes.stream().allMatch(scope -> scope.startsWith("java.")) ? scopes : List.of();
    }

    private Stream<String> scopesOfImports(String name, boolean isStatic) {
        return unit.getImports().stream()
                .filter(line -> line.isStatic() == isStatic)
                .map(ImportTree::getQualifiedIdentifier)
                .map(Object::toString)
                .filter(imported -> imported.endsWith("." + name))
                .map(imported -> imported.substring(0, imported.lastIndexOf('.')));
    }

    private boolean isMember(String name) {
        return TaskDeclaration.withEnclosing(owner)
                .flatMap(type -> elements.getAllMembers((TypeElement) type).stream())
                .anyMatch(member -> member.getSimpleName().contentEquals(name));
    }

    private boolean isInPackage(String name) {
        String prefix = unit.getPackageName() == null ? "" : unit.getPackageName() + ".";
        return elements.getTypeElement(prefix + name) != null;
    }
}
