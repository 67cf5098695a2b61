/** Checks a task's code for what would differ from a plain call, and hashes it. Used by the callers' threads. */
package dev.offload.internal.runtime.code;
