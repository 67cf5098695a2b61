/**
 * How the runtime's threads start, wait and read the clock. Any thread may use it, and it uses no other package of the
 * runtime.
 */
package dev.offload.internal.common.concurrent;
