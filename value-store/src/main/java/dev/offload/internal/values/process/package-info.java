/**
 * How ranks and hosts start and reach stores that are processes. A client's calls run on its caller's thread. The host
 * has two threads for each store, so that its loop only touches queues.
 */
package dev.offload.internal.values.process;
