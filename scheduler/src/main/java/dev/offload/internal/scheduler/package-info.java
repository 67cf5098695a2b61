/**
 * Jobs, machines and the state of a cluster, as a policy sees them. A Cluster belongs to one thread. No I/O or clock.
 */
package dev.offload.internal.scheduler;
