package dev.offload;

/** The accelerator that a task needs, or that a rank has. */
public enum DeviceKind {
    /** No device. */
    NONE,
    /** A device of either kind. Only a task asks for this; a device is always one of the two. */
    ANY,
    /** An NVIDIA GPU, through the CUDA driver. */
    CUDA,
    /** An OpenCL device, which may be a CPU. */
    OPENCL
}
