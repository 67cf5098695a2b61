/** A store's own process. Each connection has a thread, so that a caller that is stopped holds up nobody else. */
package dev.offload.internal.values.server;
