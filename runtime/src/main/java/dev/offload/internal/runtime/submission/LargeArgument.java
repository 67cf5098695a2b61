package dev.offload.internal.runtime.submission;

/** One or more plain arguments that are a value of the coordinator's table. The numbers are those of a plan. */
public record LargeArgument(int position, int count, long value) {}
