package dev.offload.internal.values;

/**
 * What a store holds now, in whole blocks; and then what it has moved since its start.
 *
 * @param memoryBytes without the ranges that it only caches
 * @param spilledBytes on its node's disk
 * @param fetchedBytes from other stores
 * @param loadedBytes from saved copies
 */
public record StoreUsage(
        long budgetBytes,
        long memoryBytes,
        long spilledBytes,
        long fetchedBytes,
        long loadedBytes,
        long writtenBehindBytes) {}
