/**
 * The loop's side of large values: its links to the stores, the files in the run's folder, those who wait for a value,
 * and the program's handles. It names values and gives orders, and never touches their bytes. The host's loop owns it.
 */
package dev.offload.internal.runtime.loop.values;
