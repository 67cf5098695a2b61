/** Stores inside the calling process, for in-process runs and the simulation. They use no mapping, socket or native call. */
package dev.offload.internal.values.embedded;
