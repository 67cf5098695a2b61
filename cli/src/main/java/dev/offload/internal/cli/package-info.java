/**
 * The entry point of {@code offload}. It lists the commands, which are in the packages below and in the module batch.
 */
package dev.offload.internal.cli;
