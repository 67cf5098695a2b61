/** The back end for CUDA, through JCuda. Its objects belong to whichever thread has the rank's device. */
package dev.offload.internal.devices.cuda;
