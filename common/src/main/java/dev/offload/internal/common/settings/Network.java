package dev.offload.internal.common.settings;

/** What MPI uses between nodes. */
public enum Network {
    TCP,
    UCX,
    OFI
}
