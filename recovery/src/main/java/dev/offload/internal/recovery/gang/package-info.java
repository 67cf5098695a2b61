/**
 * Tasks that run on several ranks at once: reserves the ranks, starts and resizes the gang, and makes one outcome of
 * what its members say. The host's loop owns it.
 */
package dev.offload.internal.recovery.gang;
