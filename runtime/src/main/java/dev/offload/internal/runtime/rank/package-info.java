/**
 * Runs the attempts that the host sends to a rank, and gives each its {@code TaskContext}. Start at {@link
 * dev.offload.internal.runtime.rank.RankLoop}.
 *
 * <p>The rank's task thread owns all state here. Only a task's files and its rank-local state have locks, because
 * threads that the task starts may ask for those.
 */
package dev.offload.internal.runtime.rank;
