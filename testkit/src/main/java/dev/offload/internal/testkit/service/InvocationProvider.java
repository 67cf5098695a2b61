package dev.offload.internal.testkit.service;

import org.junit.jupiter.api.extension.TestTemplateInvocationContextProvider;

/** The service that makes the invocations of a test. */
public interface InvocationProvider extends TestTemplateInvocationContextProvider {}
