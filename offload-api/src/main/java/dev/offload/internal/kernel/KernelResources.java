package dev.offload.internal.kernel;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Reads kernels from the class path, once each, because a task may name them on every call. */
final class KernelResources {
    private static final Map<String, Format> FORMATS =
            Map.of("cu", Format.CUDA, "cl", Format.OPENCL, "ptx", Format.PTX, "cubin", Format.CUBIN);

    private static final ClassValue<Map<String, Variant>> READ = new ClassValue<>() {
        @Override
        protected Map<String, Variant> computeValue(Class<?> owner) {
            return new ConcurrentHashMap<>();
        }
    };

    private KernelResources() {}

    static Variant read(Class<?> owner, String name) {
        return READ.get(owner).computeIfAbsent(name, unused -> load(owner, name));
    }

    private static Variant load(Class<?> owner, String name) {
        int dot = name.lastIndexOf('.');
        Format format = dot < 0 ? null : FORMATS.get(name.substring(dot + 1).toLowerCase(Locale.ROOT));
        if (format == null) {
            throw new IllegalArgumentException(
                    "the name of the kernel resource " + name + " must end in .cu, .cl, .ptx or .cubin");
        }
        try (InputStream in = owner.getResourceAsStream(name)) {
            if (in == null) {
                throw new IllegalArgumentException("there is no resource " + name + " for " + owner.getName()
                        + ". Put it on the class path, in the folder of that class's package.");
            }
            return new Variant(format, name, in.readAllBytes());
        } catch (IOException e) {
            throw new UncheckedIOException("cannot read the resource " + name + " of " + owner.getName(), e);
        }
    }
}
