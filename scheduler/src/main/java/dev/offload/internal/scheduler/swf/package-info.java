/** Reads traces in the Standard Workload Format, and makes jobs of them. What it returns is immutable. */
package dev.offload.internal.scheduler.swf;
