/**
 * Keeps "journal, then act". An effect is turned into a {@link dev.offload.internal.runtime.loop.commit.Step}: records,
 * and actions that run once those are in the journal. The host's loop owns all of it.
 */
package dev.offload.internal.runtime.loop.commit;
