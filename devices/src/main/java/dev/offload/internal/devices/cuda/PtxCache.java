package dev.offload.internal.devices.cuda;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.offload.internal.devices.backend.BackendException;
import dev.offload.internal.devices.backend.BackendException.Reason;
import dev.offload.internal.devices.backend.UserCache;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Compiles CUDA C, and keeps the PTX on disk by source, compiler and architecture. Ranks that miss together each
 * compile, and write the same file in one step, so none waits for a lock that a dead rank may hold.
 */
final class PtxCache {
    private final UserCache cache;
    private final List<Supplier<Optional<CudaCompiler>>> compilers;

    PtxCache(UserCache cache, List<Supplier<Optional<CudaCompiler>>> compilers) {
        this.cache = cache;
        this.compilers = compilers;
    }

    /** NVRTC is the quicker. What it refuses, nvcc may still take, as it has the system's headers. */
    static PtxCache standard() {
        return new PtxCache(UserCache.named("kernels"), List.of(Nvrtc::find, Nvcc::find));
    }

    String compile(String source, int deviceArchitecture) {
        BackendException refusal = new BackendException(
                Reason.UNSUITED, "needs a compiler, and neither libnvrtc.so.12 nor nvcc (on the PATH) is installed");
        for (Supplier<Optional<CudaCompiler>> finder : compilers) {
            try {
                Optional<CudaCompiler> compiler = finder.get();
                if (compiler.isPresent()) {
                    return compile(compiler.get(), source, deviceArchitecture);
                }
            } catch (BackendException e) {
                if (refusal.reason() != Reason.BAD_CODE || e.reason() == Reason.BAD_CODE) {
                    refusal = e;
                }
            }
        }
        throw refusal;
    }

    private String compile(CudaCompiler compiler, String source, int deviceArchitecture) {
        // PTX runs on later GPUs too, so a compiler that is older than the GPU will do.
        int architecture = compiler.architectures().stream()
                .filter(known -> known <= deviceArchitecture)
                .max(Comparator.naturalOrder())
                .orElseThrow(() -> new BackendException(
                        Reason.UNSUITED,
                        "needs a compiler for compute_" + deviceArchitecture + ", which " + compiler.identity()
                                + " has dropped"));
        String name = digest(compiler.identity() + '\0' + architecture + '\0' + source) + ".ptx";
        byte[] stored = cache.read(name);
        if (stored != null) {
            String text = new String(stored, UTF_8);
            String ptx = text.substring(text.indexOf('\n') + 1);
            if (text.equals(sealed(ptx))) {
                return ptx;
            }
        }
        String ptx = compiler.compile(source, architecture);
        cache.write(name, sealed(ptx).getBytes(UTF_8));
        return ptx;
    }

    /** The first line shows up a file that a node's crash has cut short. */
    private static String sealed(String ptx) {
        return "// " + digest(ptx) + "\n" + ptx;
    }

    private static String digest(String text) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)));
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError("every JDK has SHA-256", e);
        }
    }
}
