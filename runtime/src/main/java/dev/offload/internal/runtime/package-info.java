/**
 * Starts a host: finds out how it was launched, opens the run's folder, and assembles the runtime from the packages
 * below. This runs on the thread that starts the runtime. Nothing below depends on it.
 */
package dev.offload.internal.runtime;
