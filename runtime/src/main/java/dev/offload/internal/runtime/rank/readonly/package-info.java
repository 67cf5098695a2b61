/** Catches a task that changes a value which it takes as {@code @In}, by comparing digests. */
package dev.offload.internal.runtime.rank.readonly;
