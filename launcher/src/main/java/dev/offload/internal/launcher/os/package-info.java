/**
 * What Linux knows of processes, signals and standard streams, and Java does not. It has no state, so any thread may
 * use it.
 */
package dev.offload.internal.launcher.os;
