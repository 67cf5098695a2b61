/**
 * The host's file I/O, and its work on whole arrays, which would hold up the loop. The loop makes a {@link
 * dev.offload.internal.runtime.data.DataJob}, a data thread runs it, and the result comes back to the loop as a message.
 * Public methods are the loop's to call, and none of them touches a file, but for opening and closing the journal.
 */
package dev.offload.internal.runtime.data;
