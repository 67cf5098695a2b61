/** The commands that read a run's folder: status, journal, report, trace and clean. All on the command's thread. */
package dev.offload.internal.cli.inspect;
