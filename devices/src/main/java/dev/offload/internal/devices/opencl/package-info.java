/** The back end for OpenCL, through JOCL. Its objects belong to whichever thread has the rank's device. */
package dev.offload.internal.devices.opencl;
