/**
 * {@code offload chaos}: runs a program under one fault after another, and compares its results. All on the command's
 * thread.
 */
package dev.offload.internal.cli.chaos;
