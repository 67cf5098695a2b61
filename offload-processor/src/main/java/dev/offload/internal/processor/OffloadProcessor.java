package dev.offload.internal.processor;

import dev.offload.Gang;
import dev.offload.Offload;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import javax.annotation.processing.AbstractProcessor;
import javax.annotation.processing.RoundEnvironment;
import javax.annotation.processing.SupportedAnnotationTypes;
import javax.lang.model.SourceVersion;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.util.ElementFilter;

/** Writes the stub {@code XTasks} for each class {@code X} that has {@link Offload} methods. */
@SupportedAnnotationTypes({
    "dev.offload.Offload",
    "dev.offload.Gang",
    "dev.offload.In",
    "dev.offload.Out",
    "dev.offload.InOut"
})
public final class OffloadProcessor extends AbstractProcessor {
    private final StubNames stubNames = new StubNames();

    /** Classes that have no stub yet. By name, because an element is only good for one round. */
    private final Set<String> waiting = new LinkedHashSet<>();

    @Override
    public SourceVersion getSupportedSourceVersion() {
        return SourceVersion.latestSupported();
    }

    @Override
    @SuppressWarnings("DoNotClaimAnnotations") // Unclaimed, each is a warning under -Xlint:processing.
    public boolean process(Set<? extends TypeElement> annotations, RoundEnvironment round) {
        if (round.processingOver()) {
            // A class that still waits uses a name that does not exist, which the compiler reports by itself.
            return true;
        }
        ElementFilter.methodsIn(round.getElementsAnnotatedWith(Offload.class)).forEach(this::enqueueOwner);
        ElementFilter.methodsIn(round.getElementsAnnotatedWith(Gang.class)).forEach(this::checkIsTask);
        checkGangLoops(round);
        for (String name : List.copyOf(waiting)) {
            TypeElement owner = processingEnv.getElementUtils().getTypeElement(name);
            List<ExecutableElement> methods = ElementFilter.methodsIn(owner.getEnclosedElements()).stream()
                    .filter(OffloadAnnotation::isOn)
                    .toList();
            if (methods.stream().allMatch(OffloadProcessor::isResolved)) {
                waiting.remove(name);
                try {
                    writeStub(owner, methods);
                } catch (Misuse misuse) {
                    misuse.reportTo(processingEnv.getMessager());
                }
            }
        }
        return true;
    }

    private void checkGangLoops(RoundEnvironment round) {
        try {
            ElementFilter.typesIn(round.getRootElements()).forEach(type -> SwapRule.check(type, processingEnv));
        } catch (IllegalArgumentException | NoClassDefFoundError notJavac) {
            // No other compiler shows the bodies of methods. The rank looks out for the same mistake.
        }
    }

    private void checkMarkedParameters(TaskDeclaration task) {
        try {
            ReadOnlyRule.check(task, processingEnv);
            KeptResidentRule.check(task, processingEnv);
        } catch (IllegalArgumentException | NoClassDefFoundError notJavac) {
            // As above.
        }
    }

    private void checkIsTask(ExecutableElement gang) {
        if (!OffloadAnnotation.isOn(gang)) {
            new Misuse(gang, "%s has @Gang, but is not a task. Add @Offload.", TaskDeclaration.nameOf(gang))
                    .reportTo(processingEnv.getMessager());
        }
    }

    private void enqueueOwner(ExecutableElement method) {
        String name = TaskDeclaration.ownerOf(method).getQualifiedName().toString();
        if (processingEnv.getElementUtils().getTypeElement(name) != null) {
            waiting.add(name);
        } else {
            // As in the compact source files of Java 25.
            new Misuse(
                            method,
                            "task %s is in a class that a stub cannot name. Declare a top-level class for it.",
                            method.getSimpleName())
                    .reportTo(processingEnv.getMessager());
        }
    }

    /** False while the method uses a type or a constant that another processor has yet to generate. */
    private static boolean isResolved(ExecutableElement method) {
        return MentionedTypes.areResolved(method) && new OffloadAnnotation(method).isResolved();
    }

    private void writeStub(TypeElement owner, List<ExecutableElement> methods) throws Misuse {
        TaskRules rules = new TaskRules(processingEnv.getElementUtils(), processingEnv.getTypeUtils());
        rules.checkOwner(owner);
        stubNames.claim(owner, processingEnv.getElementUtils());
        StubWriter stub = new StubWriter(owner, validTasks(methods, rules), processingEnv.getTypeUtils());
        try {
            stub.file().writeTo(processingEnv.getFiler());
        } catch (IOException e) {
            throw new Misuse(
                    owner,
                    "the stub %s cannot be written: %s. If it is left from an earlier build, delete it.",
                    StubNames.of(owner),
                    String.valueOf(e.getMessage()));
        }
    }

    /** Reports the others. The stub is written without them, or each mention of it would be one more error. */
    private List<TaskDeclaration> validTasks(List<ExecutableElement> methods, TaskRules rules) {
        List<TaskDeclaration> tasks = new ArrayList<>();
        for (ExecutableElement method : methods) {
            try {
                OffloadAnnotation annotation = new OffloadAnnotation(method);
                TaskDeclaration task =
                        new TaskDeclaration(method, tasks.size(), annotation.version(), annotation.options());
                rules.checkTask(task, tasks);
                tasks.add(task);
                checkMarkedParameters(task);
            } catch (Misuse misuse) {
                misuse.reportTo(processingEnv.getMessager());
            }
        }
        return tasks;
    }
}
