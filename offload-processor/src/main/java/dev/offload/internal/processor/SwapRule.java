package dev.offload.internal.processor;

import com.sun.source.tree.AssignmentTree;
import com.sun.source.tree.BlockTree;
import com.sun.source.tree.ExpressionStatementTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.LambdaExpressionTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.NewArrayTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.StatementTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreeScanner;
import com.sun.source.util.Trees;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.annotation.processing.ProcessingEnvironment;
import javax.lang.model.element.Element;
import javax.tools.Diagnostic;
import org.jspecify.annotations.Nullable;

/**
 * Reports a gang's loop that leaves another array in a registered variable, and does not register it. Names are not
 * resolved yet, so it reports only what the text makes certain. The rank looks out for the rest.
 */
final class SwapRule {
    /** What a variable holds after a {@code new}. No name looks like it. */
    private static final String NEW_ARRAY = "new";

    private final Trees trees;
    private final TreePath type;

    private SwapRule(Trees trees, TreePath type) {
        this.trees = trees;
        this.type = type;
    }

    /** @throws IllegalArgumentException if the compiler is not javac, or a build tool hides it */
    static void check(Element topLevel, ProcessingEnvironment environment) {
        Trees trees = Trees.instance(environment);
        TreePath path = trees.getPath(topLevel);
        if (path != null) {
            all(MethodTree.class, path.getLeaf()).forEach(new SwapRule(trees, path)::check);
        }
    }

    private void check(MethodTree method) {
        for (BlockTree block : all(BlockTree.class, method)) {
            List<MethodInvocationTree> begins = block.getStatements().stream()
                    .filter(ExpressionStatementTree.class::isInstance)
                    .flatMap(statement -> calls("beginIteration", statement).stream())
                    .toList();
            if (begins.size() == 1 && isLoopBody(block) && !mayRegisterOrCopy(block, begins.get(0))) {
                calls("register", method).stream()
                        .filter(call -> call.getArguments().size() == 4 && isBefore(call, block))
                        .forEach(call -> check(call, variablesOf(call, method), block));
            }
        }
    }

    private void check(MethodInvocationTree register, Set<String> variables, BlockTree loop) {
        // By variable, the one whose array it holds, by the names at the top of the iteration.
        Map<String, String> holds = new HashMap<>();
        Tree blamed = null;
        for (StatementTree statement : loop.getStatements()) {
            Tree plain = statement instanceof ExpressionStatementTree line ? line.getExpression() : statement;
            if (plain instanceof VariableTree declared && declared.getInitializer() != null) {
                assign(declared.getName().toString(), declared.getInitializer(), holds);
            } else if (plain instanceof AssignmentTree assignment) {
                assign(nameOf(assignment.getVariable()), assignment.getExpression(), holds);
                blamed = variables.contains(nameOf(assignment.getVariable())) ? assignment : blamed;
            } else {
                all(AssignmentTree.class, plain).forEach(unsure -> holds.put(nameOf(unsure.getVariable()), ""));
            }
        }
        // A variable that stays what it was may be the one that counts.
        boolean allLeft = variables.stream()
                .map(variable -> holds.getOrDefault(variable, variable))
                .allMatch(held -> !held.isEmpty() && !variables.contains(held));
        if (blamed != null && allLeft) {
            trees.printMessage(
                    Diagnostic.Kind.ERROR,
                    "this puts another array in place of the one that is registered as "
                            + register.getArguments().get(0)
                            + ", so a checkpoint would have the wrong one. Use registerPair and its swap(), or"
                            + " register the name again after this line.",
                    blamed,
                    type.getCompilationUnit());
        }
    }

    /** An empty name stands for a value that is not known. */
    private static void assign(String variable, ExpressionTree value, Map<String, String> holds) {
        String source = nameOf(value);
        boolean isNew = value instanceof NewArrayTree
                || (value instanceof MethodInvocationTree call && nameOf(call).equals("clone()"));
        holds.put(variable, isNew ? NEW_ARRAY : source.endsWith("()") ? "" : holds.getOrDefault(source, source));
        holds.remove("");
    }

    /** The variable that the call is given, and the one that gets its result. */
    private static Set<String> variablesOf(MethodInvocationTree register, MethodTree method) {
        Set<String> variables =
                new HashSet<>(Set.of(nameOf(register.getArguments().get(1))));
        all(VariableTree.class, method).stream()
                .filter(variable -> register.equals(variable.getInitializer()))
                .forEach(variable -> variables.add(variable.getName().toString()));
        all(AssignmentTree.class, method).stream()
                .filter(assignment -> register.equals(assignment.getExpression()))
                .forEach(assignment -> variables.add(nameOf(assignment.getVariable())));
        variables.removeIf(name -> name.isEmpty() || name.endsWith("()"));
        return variables;
    }

    /** A helper may register if it is given the gang or the context, was made with one, or has such a call itself. */
    private boolean mayRegisterOrCopy(BlockTree loop, MethodInvocationTree begin) {
        Set<String> handles = new HashSet<>();
        all(IdentifierTree.class, begin.getMethodSelect()).forEach(name -> handles.add(nameOf(name)));
        Set<String> helpers = new HashSet<>(Set.of("register()", "arraycopy()"));
        for (VariableTree variable : all(VariableTree.class, type.getLeaf())) {
            boolean isHandle = String.valueOf(variable.getType()).matches(".*(TaskContext|GangMember)");
            ExpressionTree value = variable.getInitializer();
            if (isHandle || (value != null && mayHold(value, handles))) {
                handles.add(variable.getName().toString());
            }
        }
        all(MethodTree.class, type.getCompilationUnit()).stream()
                .filter(method -> !calls("register", method).isEmpty())
                .forEach(method -> helpers.add(method.getName() + "()"));
        for (MethodInvocationTree call : all(MethodInvocationTree.class, loop)) {
            boolean isGangsOwn = nameOf(call).matches("(beginIteration|request\\w+|index|size|gang|attempt)\\(\\)");
            if (helpers.contains(nameOf(call))
                    || call.getArguments().stream().anyMatch(argument -> handles.contains(nameOf(argument)))
                    || (!isGangsOwn && mentions(call.getMethodSelect(), handles))) {
                return true;
            }
        }
        return false;
    }

    private static boolean mayHold(ExpressionTree value, Set<String> handles) {
        if (value instanceof MethodInvocationTree call) {
            return call.getArguments().stream().anyMatch(argument -> handles.contains(nameOf(argument)))
                    || nameOf(call).equals("gang()");
        }
        return (value instanceof NewClassTree || value instanceof LambdaExpressionTree) && mentions(value, handles);
    }

    private boolean isLoopBody(BlockTree block) {
        return switch (TreePath.getPath(type, block).getParentPath().getLeaf().getKind()) {
            case FOR_LOOP, ENHANCED_FOR_LOOP, WHILE_LOOP, DO_WHILE_LOOP -> true;
            default -> false;
        };
    }

    private boolean isBefore(Tree first, Tree second) {
        return trees.getSourcePositions().getStartPosition(type.getCompilationUnit(), first)
                < trees.getSourcePositions().getStartPosition(type.getCompilationUnit(), second);
    }

    private static boolean mentions(Tree tree, Set<String> names) {
        return all(IdentifierTree.class, tree).stream().anyMatch(name -> names.contains(nameOf(name)));
    }

    /** A variable as it is written, a call as in {@code clone()}, and anything else as an empty text. */
    private static String nameOf(ExpressionTree expression) {
        if (expression instanceof MethodInvocationTree call) {
            ExpressionTree method = call.getMethodSelect();
            return (method instanceof MemberSelectTree member ? member.getIdentifier() : method) + "()";
        }
        return expression instanceof IdentifierTree || expression instanceof MemberSelectTree
                ? expression.toString()
                : "";
    }

    private static List<MethodInvocationTree> calls(String method, Tree root) {
        return all(MethodInvocationTree.class, root).stream()
                .filter(call -> nameOf(call).equals(method + "()"))
                .toList();
    }

    private static <T extends Tree> List<T> all(Class<T> kind, Tree root) {
        List<T> found = new ArrayList<>();
        new TreeScanner<@Nullable Void, @Nullable Void>() {
            @Override
            public @Nullable Void scan(@Nullable Tree tree, @Nullable Void unused) {
                if (kind.isInstance(tree)) {
                    found.add(kind.cast(tree));
                }
                return super.scan(tree, null);
            }
        }.scan(root, null);
        return found;
    }
}
