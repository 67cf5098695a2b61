/**
 * The class-data archive from which hosts and ranks start. The supervisor's thread finds it, and a missing one is made
 * in the background.
 */
package dev.offload.internal.launcher.archive;
