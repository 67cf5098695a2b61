/** Fault plans: how they are written, and what became of them. It has no shared state. */
package dev.offload.internal.common.fault;
