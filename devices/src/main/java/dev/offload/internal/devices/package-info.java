/**
 * A rank's device as tasks see it, over any back end: sessions, buffers, kernels and transfers. A device and all that
 * it hands out are used by one thread at a time.
 */
package dev.offload.internal.devices;
