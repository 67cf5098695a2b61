/**
 * The journal's frames in numbered segments: appending them, forcing them to disk, and reading them with a cursor. One
 * thread appends, and shares only the Flusher with the thread that forces. A cursor belongs to its reader.
 */
package dev.offload.internal.store.log;
