package dev.offload.device;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The code of some kernels, in one or more variants. A device takes the first variant that it can run, so one task can
 * serve both CUDA and OpenCL, or offer a cubin and fall back on PTX. Immutable, and equal to any source of the same code.
 *
 * <pre>{@code
 * KernelSource.resource(Wave.class, "wave.cu", "wave.cl")
 * KernelSource.cuda(cudaText).or(KernelSource.openCl(openClText))
 * }</pre>
 *
 * <p>Each variant stands alone: it can include the compiler's own headers, but no file next to it.
 */
public final class KernelSource {
    private final List<Variant> variants;

    private KernelSource(List<Variant> variants) {
        this.variants = List.copyOf(variants);
    }

    /** Returns CUDA C source. The rank compiles it with NVRTC 12, or else with the {@code nvcc} on its path. */
    public static KernelSource cuda(String source) {
        return of(Format.CUDA, "kernel.cu", source.getBytes(UTF_8));
    }

    /** Returns OpenCL C source. */
    public static KernelSource openCl(String source) {
        return of(Format.OPENCL, "kernel.cl", source.getBytes(UTF_8));
    }

    /** Returns PTX, for which the CUDA driver is enough. */
    public static KernelSource ptx(String ptx) {
        return of(Format.PTX, "kernel.ptx", ptx.getBytes(UTF_8));
    }

    /** Returns a copy of a cubin, which runs only on the GPU architecture that it was built for. */
    public static KernelSource cubin(byte[] cubin) {
        return of(Format.CUBIN, "kernel.cubin", cubin.clone());
    }

    /**
     * Returns resources as variants, in order of preference. Each is read once. Text is UTF-8.
     *
     * @param owner the class that finds them, as by {@link Class#getResource}
     * @param names names that end in {@code .cu}, {@code .cl}, {@code .ptx} or {@code .cubin}
     * @throws IllegalArgumentException if there is no name, or one has another ending or is not found
     */
    public static KernelSource resource(Class<?> owner, String... names) {
        if (names.length == 0) {
            throw new IllegalArgumentException("name at least one resource of " + owner.getName());
        }
        List<Variant> variants = new ArrayList<>();
        for (String name : names) {
            variants.add(KernelResources.read(owner, name));
        }
        return new KernelSource(variants);
    }

    private static KernelSource of(Format format, String name, byte[] code) {
        return new KernelSource(List.of(new Variant(format, name, code)));
    }

    /** Returns this source's variants followed by the other's. */
    public KernelSource or(KernelSource other) {
        List<Variant> both = new ArrayList<>(variants);
        both.addAll(other.variants);
        return new KernelSource(both);
    }

    /** Returns the variants, in order of preference. */
    public List<Variant> variants() {
        return variants;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof KernelSource that && variants.equals(that.variants);
    }

    @Override
    public int hashCode() {
        return variants.hashCode();
    }

    @Override
    public String toString() {
        return variants.stream().map(Variant::name).collect(Collectors.joining(" or "));
    }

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

    /** The code in one format. */
    public static final class Variant {
        private static final byte[] BYTE_ORDER_MARK = "\uFEFF".getBytes(UTF_8);

        private final Format format;
        private final String name;
        private final byte[] code;
        private final int hash;

        Variant(Format format, String name, byte[] code) {
            int mark = BYTE_ORDER_MARK.length;
            boolean marked = code.length >= mark && Arrays.equals(code, 0, mark, BYTE_ORDER_MARK, 0, mark);
            this.format = format;
            this.name = name;
            this.code = marked && format != Format.CUBIN ? Arrays.copyOfRange(code, mark, code.length) : code;
            this.hash = Arrays.hashCode(this.code);
        }

        /** Returns the format. */
        public Format format() {
            return format;
        }

        /** Returns what messages call it: the resource's name, or else one such as {@code kernel.cu}. */
        public String name() {
            return name;
        }

        /** Returns a copy of the code. Text is UTF-8, without a byte order mark. */
        public byte[] code() {
            return code.clone();
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Variant that && format == that.format && Arrays.equals(code, that.code);
        }

        @Override
        public int hashCode() {
            return hash;
        }

        @Override
        public String toString() {
            return name;
        }
    }
}
