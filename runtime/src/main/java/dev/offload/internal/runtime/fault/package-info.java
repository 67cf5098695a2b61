/** Injects the faults of a launcher's plan, at named points. The host's loop owns its state. */
package dev.offload.internal.runtime.fault;
