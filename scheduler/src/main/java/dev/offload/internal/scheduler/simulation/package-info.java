/** Plays jobs against a policy in simulated time. A simulation belongs to the thread that runs it. */
package dev.offload.internal.scheduler.simulation;
