/**
 * The graphs of journal format 1. They are read from old journals, and written only to recompute those journals' keys.
 * What is written here must never change by a byte, faults included.
 */
package dev.offload.internal.runtime.codec.formatone;
