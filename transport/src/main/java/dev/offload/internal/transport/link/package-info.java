/**
 * The bytes between processes: the two rings of a link, and plain sockets. Each end of a ring belongs to one thread at
 * a time, and the ends share nothing but the ring's memory.
 */
package dev.offload.internal.transport.link;
