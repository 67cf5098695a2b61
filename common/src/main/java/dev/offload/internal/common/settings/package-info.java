/** Gathers a run's settings from all their sources, and checks them. All is immutable. */
package dev.offload.internal.common.settings;
