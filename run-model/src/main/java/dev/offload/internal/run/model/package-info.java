/**
 * The one model of a run that the commands and the test harness read. A RunCursor has a JournalCursor for each host,
 * whose ModelUpdater takes new records into a HostModel. Tasks and attempts lie in columns, so that millions fit. A
 * cursor and the models that it returns belong to one thread at a time.
 */
package dev.offload.internal.run.model;
