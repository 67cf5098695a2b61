/**
 * {@code offload batch}: runs a list of jobs on shared slots, as a policy decides. The command's thread owns the batch
 * and its folder. Each job has threads of its own, which report to it through a queue of events.
 */
package dev.offload.internal.batch;
