package dev.offload.internal.kernel;

/** What a variant is written in. */
public enum Format {
    /** CUDA C source. */
    CUDA,
    /** OpenCL C source. */
    OPENCL,
    /** NVIDIA's portable assembly language. */
    PTX,
    /** Machine code for one NVIDIA architecture. */
    CUBIN
}
