/**
 * The journal's records, and their bytes. Records are immutable. To add a kind, add its record to Entry and its method
 * to EntryHandler; the compiler then names each place that must handle it.
 */
package dev.offload.internal.run.journal;
