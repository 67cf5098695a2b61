/**
 * The temporary folders of one command, which are removed however it ends. They belong to the supervisor's thread, and
 * one more thread watches their free space.
 */
package dev.offload.internal.launcher.workspace;
