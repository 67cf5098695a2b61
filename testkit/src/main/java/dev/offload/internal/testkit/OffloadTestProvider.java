package dev.offload.internal.testkit;

import dev.offload.internal.testkit.service.InvocationProvider;
import dev.offload.testkit.Mode;
import dev.offload.testkit.OffloadTest;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.Extension;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContext;
import org.junit.platform.commons.support.AnnotationSupport;

/** Makes one invocation of an {@link OffloadTest} for each of its modes. */
public final class OffloadTestProvider implements InvocationProvider {
    @Override
    public boolean supportsTestTemplate(ExtensionContext context) {
        return AnnotationSupport.isAnnotated(context.getTestMethod(), OffloadTest.class);
    }

    @Override
    public Stream<TestTemplateInvocationContext> provideTestTemplateInvocationContexts(ExtensionContext context) {
        OffloadTest test = AnnotationSupport.findAnnotation(context.getTestMethod(), OffloadTest.class)
                .orElseThrow();
        return Stream.of(test.modes()).map(mode -> new Invocation(test, mode, context));
    }

    private record Invocation(OffloadTest test, Mode mode, ExtensionContext context)
            implements TestTemplateInvocationContext {
        @Override
        public String getDisplayName(int index) {
            return mode.toString();
        }

        @Override
        public List<Extension> getAdditionalExtensions() {
            boolean onHost =
                    context.getConfigurationParameter(TestAsProgram.ON_HOST).isPresent();
            return List.of(onHost ? new OnHostExtension(mode) : new HarnessExtension(test, mode));
        }
    }
}
