package dev.offload.internal.testkit.service;

import java.util.ServiceLoader;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContextProvider;

/** What {@code @OffloadTest} names. It finds the harness as a service, because that depends on the public package. */
public final class OffloadTestExtension implements TestTemplateInvocationContextProvider {
    private final InvocationProvider provider = ServiceLoader.load(
                    InvocationProvider.class, InvocationProvider.class.getClassLoader())
            .findFirst()
            .orElseThrow(
                    () -> new IllegalStateException("offload-testkit lacks its META-INF/services. Use its own jar."));

    @Override
    public boolean supportsTestTemplate(ExtensionContext context) {
        return provider.supportsTestTemplate(context);
    }

    @Override
    public Stream<TestTemplateInvocationContext> provideTestTemplateInvocationContexts(ExtensionContext context) {
        return provider.provideTestTemplateInvocationContexts(context);
    }
}
