/**
 * What a caller asks of the supervisor, and what it hears back. The caller's thread fills a request, and leaves it
 * alone once the supervisor has it.
 */
package dev.offload.internal.launcher;
