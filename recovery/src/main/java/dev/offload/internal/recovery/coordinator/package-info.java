/**
 * Puts the other packages together, and decides in which order they hear of an event. {@link
 * dev.offload.internal.recovery.coordinator.Coordinator} is the only way in. The host's loop owns it.
 */
package dev.offload.internal.recovery.coordinator;
