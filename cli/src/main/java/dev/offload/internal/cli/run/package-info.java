/** {@code offload run} and {@code offload demo}: from flags to a supervisor, which runs on the command's thread. */
package dev.offload.internal.cli.run;
