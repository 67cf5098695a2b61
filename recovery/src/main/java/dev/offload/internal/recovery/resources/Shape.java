package dev.offload.internal.recovery.resources;

import java.util.List;

/**
 * What a process is started with.
 *
 * @param heapBytes 0 for the default
 * @param gpus the names by which CUDA knows those that it may see; empty if it may see all
 * @param boundCores the kernel's numbers of its CPUs; empty if it is not bound
 */
public record Shape(int cores, long heapBytes, List<String> gpus, List<Integer> boundCores) {}
