/**
 * What the store's packages need of a disk: the names of its files, room, forcing, and the words for a failure. No
 * state.
 */
package dev.offload.internal.store.disk;
