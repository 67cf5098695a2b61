package dev.offload.internal.processor;

import com.sun.source.tree.AssignmentTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreeScanner;
import com.sun.source.util.Trees;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import javax.annotation.processing.ProcessingEnvironment;
import javax.lang.model.element.Modifier;
import javax.lang.model.util.ElementFilter;
import javax.tools.Diagnostic;
import org.jspecify.annotations.Nullable;

/**
 * Reports a task whose own body leaves a resident that it writes in a static field. The rank goes on using that very object, so
 * a later task could change the resident without a mark.
 */
final class KeptResidentRule extends TreeScanner<@Nullable Void, @Nullable Void> {
    /** By the text of their targets, since a processor runs before names are resolved. */
    private final Map<String, AssignmentTree> lastAssignments = new LinkedHashMap<>();

    private final Set<String> locals = new HashSet<>();

    private KeptResidentRule() {}

    /** @throws IllegalArgumentException if the compiler is not javac, or a build tool hides it */
    static void check(TaskDeclaration task, ProcessingEnvironment environment) {
        Trees trees = Trees.instance(environment);
        TreePath path = trees.getPath(task.method());
        List<String> written = task.stubParameters().stream()
                .filter(TaskParameter::isWritten)
                .map(TaskParameter::name)
                .toList();
        if (path == null || written.isEmpty()) {
            return;
        }
        KeptResidentRule body = new KeptResidentRule();
        MethodTree method = trees.getTree(task.method());
        body.scan(method, null);
        body.lastAssignments.forEach((target, assignment) -> {
            String value = assignment.getExpression().toString();
            if (written.contains(value)
                    && !body.lastAssignments.containsKey(value)
                    && !body.locals.contains(target)
                    && namesOfStaticFields(task).anyMatch(target::equals)) {
                trees.printMessage(
                        Diagnostic.Kind.ERROR,
                        "task " + task.name() + " leaves the resident '" + value + "' in the static field " + target
                                + ", where a later task could change it unnoticed. Keep a copy, or set the field to"
                                + " null before the task returns.",
                        assignment,
                        path.getCompilationUnit());
            }
        });
    }

    /** In a class, its own and inherited fields may hide a name. */
    @Override
    public @Nullable Void visitClass(ClassTree type, @Nullable Void unused) {
        return null;
    }

    @Override
    public @Nullable Void visitVariable(VariableTree variable, @Nullable Void unused) {
        locals.add(variable.getName().toString());
        return super.visitVariable(variable, null);
    }

    @Override
    public @Nullable Void visitAssignment(AssignmentTree assignment, @Nullable Void unused) {
        lastAssignments.put(assignment.getVariable().toString(), assignment);
        return super.visitAssignment(assignment, null);
    }

    private static Stream<String> namesOfStaticFields(TaskDeclaration task) {
        return TaskDeclaration.withEnclosing(TaskDeclaration.ownerOf(task.method()))
                .flatMap(type -> ElementFilter.fieldsIn(type.getEnclosedElements()).stream()
                        .filter(field -> field.getModifiers().contains(Modifier.STATIC))
                        .flatMap(field -> Stream.of(
                                field.getSimpleName().toString(), type.getSimpleName() + "." + field.getSimpleName())));
    }
}
