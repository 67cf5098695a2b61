/**
 * Runs the tests of {@code dev.offload.testkit}, in this JVM or under mpiexec. A harness belongs to its test's thread.
 * Each run has a thread of its own, and hands its status back through a future.
 */
package dev.offload.internal.testkit;
