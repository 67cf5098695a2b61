/** Runs a command as a task: how it is called, and what a rank does for it. An attempt's state belongs to the task's thread. */
@NullMarked
package dev.offload.internal.runtime.command;

import org.jspecify.annotations.NullMarked;
