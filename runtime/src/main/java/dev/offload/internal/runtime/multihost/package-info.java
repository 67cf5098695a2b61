/**
 * Keeps the hosts of one run in step: barriers around {@code withMpi}, joint checkpoints, turns to spawn, and a joint
 * end. The program's thread calls it. Each connection to the hub has a thread that reads it, and hands on immutable
 * messages under the lock of the hub or its client.
 */
package dev.offload.internal.runtime.multihost;
