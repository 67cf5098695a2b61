package dev.offload.internal.run.logs;

/** Which of its two streams a process wrote to. */
public enum LogStream {
    OUT,
    ERR
}
