/**
 * What the coordinator and the rest of Offload say to each other: events go in, and effects come out. All is immutable,
 * and for any thread.
 *
 * <p>The packages below have no I/O, thread or clock. Each uses only those before it: {@code state}, {@code data},
 * {@code tasks}, {@code placement}, {@code pool}, {@code gang}, {@code coordinator}. Begin reading with the last.
 */
package dev.offload.internal.recovery;
