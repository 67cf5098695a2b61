/** The commands that give a live run an order: resize, migrate and drain. All on the command's thread. */
package dev.offload.internal.cli.steer;
