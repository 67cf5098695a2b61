/**
 * The host's writing end of the journal. JournalWriter and its counter belong to the host's loop. Any thread may add a
 * premise to the Basis.
 */
package dev.offload.internal.runtime.journal;
