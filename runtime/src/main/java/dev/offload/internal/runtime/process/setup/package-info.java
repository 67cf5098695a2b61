/**
 * What a rank's process is started with: its command line, its keeper's script, what it inherits from the host, and
 * the greeting by which it proves who it is. All of it is immutable once made.
 */
package dev.offload.internal.runtime.process.setup;
