/** Checks task methods as they are compiled, and writes their stubs. It runs on the compiler's thread. */
package dev.offload.internal.processor;
