/**
 * Launches a program under mpiexec, watches that launch, and decides whether another must follow. The state belongs to
 * the thread that calls {@code Supervisor.run}. Other threads may abort or suspend the run, and read its tallies.
 */
package dev.offload.internal.launcher.supervisor;
