package dev.offload.internal.run.journal;

/** What a call is matched by on resume: a 128-bit hash of all that decides its result. */
public record Key(long high, long low) {}
