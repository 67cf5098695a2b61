/** Chooses a rank for each ready task, and takes queued attempts back from busy ranks. The host's loop owns it. */
package dev.offload.internal.recovery.placement;
