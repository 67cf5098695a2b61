/**
 * Where a rank's JVM starts. The main thread connects to the host and becomes the task thread. The lifeline has a
 * thread of its own.
 */
package dev.offload.internal.runtime.process.rank;
