/**
 * {@code offload simulate}: plays a trace against policies, and reports the comparison. No state outlives the
 * command's call.
 */
package dev.offload.internal.batch.simulate;
