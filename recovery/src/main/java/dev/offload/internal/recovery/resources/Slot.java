package dev.offload.internal.recovery.resources;

/** Where one process of a command is to run, and with what. */
public record Slot(String node, Shape shape) {}
