/**
 * The tasks, attempts, ranks and nodes that every part of the coordinator decides about, and the indexes of the tasks
 * that are ready and the ranks that are available. They change only through their methods, and cause no effects. The
 * host's loop owns them.
 */
package dev.offload.internal.recovery.state;
