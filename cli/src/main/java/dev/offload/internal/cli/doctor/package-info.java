/**
 * {@code offload doctor}: checks this node and others. Checks run side by side, and share only ChildProcesses, which
 * is safe for many threads.
 */
package dev.offload.internal.cli.doctor;
