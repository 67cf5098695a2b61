/**
 * Runs kernels on a rank's accelerator, with the same calls for CUDA and OpenCL.
 *
 * <pre>{@code
 * KernelSource source = KernelSource.resource(Scale.class, "scale.cu", "scale.cl");
 * DeviceArray<float[]> x = device.upload(values);
 * device.kernel(source, "scale").launch(Range.of(x.length()), x, 2f, x.length());
 * float[] doubled = x.read();
 * }</pre>
 */
package dev.offload.device;
