package dev.offload.internal.processor;

import com.sun.source.tree.ArrayAccessTree;
import com.sun.source.tree.AssignmentTree;
import com.sun.source.tree.BlockTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.CompoundAssignmentTree;
import com.sun.source.tree.EnhancedForLoopTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.ForLoopTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.ParenthesizedTree;
import com.sun.source.tree.SwitchExpressionTree;
import com.sun.source.tree.SwitchTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.TryTree;
import com.sun.source.tree.TypeCastTree;
import com.sun.source.tree.UnaryTree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreeScanner;
import com.sun.source.util.Trees;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import javax.annotation.processing.ProcessingEnvironment;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.type.WildcardType;
import javax.tools.Diagnostic;
import org.jspecify.annotations.Nullable;

/**
 * Reports a task whose own body changes a parameter marked {@code @In}. It follows variables that certainly hold the value or
 * a part of it, and forgets one where it may have been assigned. The rank looks out for the rest.
 */
final class ReadOnlyRule extends TreeScanner<@Nullable Void, @Nullable Void> {
    /** A parameter's value, or something within it. */
    private record Held(String parameter, TypeMirror type) {}

    private static final Set<Tree.Kind> STEPS = Set.of(
            Tree.Kind.PREFIX_INCREMENT,
            Tree.Kind.PREFIX_DECREMENT,
            Tree.Kind.POSTFIX_INCREMENT,
            Tree.Kind.POSTFIX_DECREMENT);

    private final Map<String, Held> variables = new HashMap<>();
    private final Set<String> reported = new HashSet<>();
    private final TaskDeclaration task;
    private final Trees trees;
    private final CompilationUnitTree unit;
    private final StaticCalls calls;

    private ReadOnlyRule(TaskDeclaration task, Trees trees, CompilationUnitTree unit, StaticCalls calls) {
        this.task = task;
        this.trees = trees;
        this.unit = unit;
        this.calls = calls;
        task.stubParameters().stream()
                .filter(TaskParameter::isReadOnly)
                .forEach(each -> variables.put(
                        each.name(), new Held(each.name(), each.element().asType())));
    }

    /** @throws IllegalArgumentException if the compiler is not javac, or a build tool hides it */
    static void check(TaskDeclaration task, ProcessingEnvironment environment) {
        Trees trees = Trees.instance(environment);
        TreePath path = trees.getPath(task.method());
        if (path != null && task.stubParameters().stream().anyMatch(TaskParameter::isReadOnly)) {
            CompilationUnitTree unit = path.getCompilationUnit();
            StaticCalls calls =
                    new StaticCalls(TaskDeclaration.ownerOf(task.method()), unit, environment.getElementUtils());
            new ReadOnlyRule(task, trees, unit, calls)
                    .scan(trees.getTree(task.method()).getBody(), null);
        }
    }

    @Override
    public @Nullable Void scan(@Nullable Tree tree, @Nullable Void unused) {
        // In a class, its own and inherited fields may hide a variable.
        if (tree == null || tree instanceof ClassTree) {
            return null;
        }
        if (isLoop(tree)) {
            forgetAssignedIn(tree);
        }
        Set<String> outer = opensScope(tree) ? Set.copyOf(variables.keySet()) : null;
        super.scan(tree, null);
        if (outer != null) {
            variables.keySet().retainAll(outer);
        }
        return null;
    }

    @Override
    public @Nullable Void visitVariable(VariableTree variable, @Nullable Void unused) {
        super.visitVariable(variable, null);
        hold(variable, variable.getInitializer() == null ? null : heldBy(variable.getInitializer()));
        return null;
    }

    @Override
    public @Nullable Void visitEnhancedForLoop(EnhancedForLoopTree loop, @Nullable Void unused) {
        scan(loop.getExpression(), null);
        hold(loop.getVariable(), elementOf(heldBy(loop.getExpression())));
        return scan(loop.getStatement(), null);
    }

    @Override
    public @Nullable Void visitAssignment(AssignmentTree assignment, @Nullable Void unused) {
        super.visitAssignment(assignment, null);
        onWrite(assignment.getVariable(), assignment);
        return null;
    }

    @Override
    public @Nullable Void visitCompoundAssignment(CompoundAssignmentTree assignment, @Nullable Void unused) {
        super.visitCompoundAssignment(assignment, null);
        onWrite(assignment.getVariable(), assignment);
        return null;
    }

    @Override
    public @Nullable Void visitUnary(UnaryTree unary, @Nullable Void unused) {
        super.visitUnary(unary, null);
        if (STEPS.contains(unary.getKind())) {
            onWrite(unary.getExpression(), unary);
        }
        return null;
    }

    @Override
    public @Nullable Void visitMethodInvocation(MethodInvocationTree call, @Nullable Void unused) {
        super.visitMethodInvocation(call, null);
        String method = nameOf(call);
        Held receiver = receiverOf(call);
        if (receiver != null && Mutators.changesReceiver(nameOf(receiver.type), method)) {
            report(receiver, call);
        }
        for (String type : calls.classesOf(call)) {
            int changed = Mutators.changedArgument(type, method);
            if (changed >= 0 && changed < call.getArguments().size()) {
                report(heldBy(call.getArguments().get(changed)), call);
            }
        }
        return null;
    }

    private void onWrite(ExpressionTree variable, Tree write) {
        ExpressionTree target = bare(variable);
        if (target instanceof IdentifierTree name) {
            variables.remove(name.getName().toString());
        } else if (target instanceof ArrayAccessTree element) {
            report(heldBy(element.getExpression()), write);
        } else if (target instanceof MemberSelectTree) {
            report(heldBy(target), write);
        }
    }

    private @Nullable Held heldBy(ExpressionTree expression) {
        ExpressionTree value = bare(expression);
        if (value instanceof IdentifierTree name) {
            return variables.get(name.getName().toString());
        }
        if (value instanceof ArrayAccessTree element) {
            return elementOf(heldBy(element.getExpression()));
        }
        if (value instanceof MemberSelectTree field) {
            return fieldOf(heldBy(field.getExpression()), field.getIdentifier().toString());
        }
        return value instanceof MethodInvocationTree call && nameOf(call).equals("get")
                ? elementOf(receiverOf(call))
                : null;
    }

    private @Nullable Held receiverOf(MethodInvocationTree call) {
        return call.getMethodSelect() instanceof MemberSelectTree member ? heldBy(member.getExpression()) : null;
    }

    private static @Nullable Held elementOf(@Nullable Held whole) {
        if (whole != null && whole.type instanceof ArrayType array) {
            return new Held(whole.parameter, array.getComponentType());
        }
        if (whole == null || !nameOf(whole.type).matches("java\\.util\\.(\\w*List|Collection)")) {
            return null;
        }
        return ((DeclaredType) whole.type)
                .getTypeArguments().stream()
                        .map(type -> type instanceof WildcardType wildcard && wildcard.getExtendsBound() != null
                                ? wildcard.getExtendsBound()
                                : type)
                        .map(type -> new Held(whole.parameter, type))
                        .findFirst()
                        .orElse(null);
    }

    /** A transient field is no part of the value. */
    private static @Nullable Held fieldOf(@Nullable Held owner, String name) {
        if (owner == null || !(owner.type instanceof DeclaredType type)) {
            return null;
        }
        for (Element member : type.asElement().getEnclosedElements()) {
            if (member.getKind() == ElementKind.FIELD
                    && member.getSimpleName().contentEquals(name)
                    && !member.getModifiers().contains(Modifier.STATIC)
                    && !member.getModifiers().contains(Modifier.TRANSIENT)) {
                return new Held(owner.parameter, member.asType());
            }
        }
        return null;
    }

    private void hold(VariableTree variable, @Nullable Held held) {
        variables.compute(variable.getName().toString(), (name, before) -> held);
    }

    /** An assignment late in a loop comes before what stands above it, in the next round. */
    private void forgetAssignedIn(Tree loop) {
        new TreeScanner<@Nullable Void, @Nullable Void>() {
            @Override
            public @Nullable Void visitAssignment(AssignmentTree assignment, @Nullable Void unused) {
                if (bare(assignment.getVariable()) instanceof IdentifierTree name) {
                    variables.remove(name.getName().toString());
                }
                return super.visitAssignment(assignment, null);
            }
        }.scan(loop, null);
    }

    /** Once for each parameter, since one remedy mends them all. */
    private void report(@Nullable Held held, Tree change) {
        if (held != null && reported.add(held.parameter)) {
            trees.printMessage(
                    Diagnostic.Kind.ERROR,
                    "task " + task.name() + " changes '" + held.parameter
                            + "', which it takes as @In, so other tasks may"
                            + " read the same object. Remove @In to get a copy of your own, or mark it @InOut to change"
                            + " a resident.",
                    change,
                    unit);
        }
    }

    private static boolean isLoop(Tree tree) {
        return switch (tree.getKind()) {
            case FOR_LOOP, ENHANCED_FOR_LOOP, WHILE_LOOP, DO_WHILE_LOOP -> true;
            default -> false;
        };
    }

    private static boolean opensScope(Tree tree) {
        return tree instanceof BlockTree
                || tree instanceof ForLoopTree
                || tree instanceof EnhancedForLoopTree
                || tree instanceof SwitchTree
                || tree instanceof SwitchExpressionTree
                || tree instanceof TryTree;
    }

    private static ExpressionTree bare(ExpressionTree expression) {
        if (expression instanceof ParenthesizedTree parentheses) {
            return bare(parentheses.getExpression());
        }
        return expression instanceof TypeCastTree cast ? bare(cast.getExpression()) : expression;
    }

    private static String nameOf(MethodInvocationTree call) {
        ExpressionTree method = call.getMethodSelect();
        return (method instanceof MemberSelectTree member ? member.getIdentifier() : method).toString();
    }

    private static String nameOf(TypeMirror type) {
        return type instanceof DeclaredType declared
                ? ((TypeElement) declared.asElement()).getQualifiedName().toString()
                : "";
    }
}
