/** Turns a {@code Callable} or a {@code Runnable} into the call of a task, and runs it on a rank. Any thread may use it. */
package dev.offload.internal.runtime.executor;
