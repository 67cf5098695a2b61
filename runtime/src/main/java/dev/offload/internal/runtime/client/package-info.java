/**
 * The runtime as the program uses it: tasks, executors, residents and checkpoints. The program's own threads run this
 * code. They encode, hash and decode here, and reach the loop only through the {@link
 * dev.offload.internal.runtime.submission.CommandQueue}.
 */
package dev.offload.internal.runtime.client;
