package dev.offload.internal.devices.cuda;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offload.internal.devices.backend.BackendException;
import dev.offload.internal.devices.backend.UserCache;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PtxCacheTest {
    @TempDir
    Path folder;

    private final List<String> compiled = new ArrayList<>();

    /** Records its calls, and refuses a source that names it. */
    private Supplier<Optional<CudaCompiler>> compiler(String name) {
        return () -> Optional.of(new CudaCompiler() {
            @Override
            public String identity() {
                return name;
            }

            @Override
            public List<Integer> architectures() {
                return List.of(75, 90, 80);
            }

            @Override
            public String compile(String source, int architecture) {
                if (source.contains(name)) {
                    throw new BackendException(BackendException.Reason.BAD_CODE, "the log of " + name);
                }
                String ptx = name + " " + source + " " + architecture;
                compiled.add(ptx);
                return ptx;
            }
        });
    }

    private String compile(String compiler, String source, int architecture) {
        return new PtxCache(new UserCache(folder), List.of(compiler(compiler))).compile(source, architecture);
    }

    @Test
    void compilesOnceForEachSourceCompilerAndArchitecture() {
        for (int round = 0; round < 2; round++) {
            assertThat(compile("old", "a", 86)).isEqualTo("old a 80");
            assertThat(compile("old", "a", 120)).isEqualTo("old a 90");
            assertThat(compile("old", "b", 86)).isEqualTo("old b 80");
            assertThat(compile("new", "a", 86)).isEqualTo("new a 80");
        }
        assertThat(compiled).hasSize(4);
    }

    @Test
    void replacesAFileThatWasCutShort() throws IOException {
        compile("cc", "a", 80);
        Path file = folder.toFile().listFiles()[0].toPath();
        Files.write(file, Arrays.copyOf(Files.readAllBytes(file), (int) Files.size(file) - 1));

        assertThat(compile("cc", "a", 80)).isEqualTo(compile("cc", "a", 80)).isEqualTo("cc a 80");
        assertThat(compiled).hasSize(2);
    }

    @Test
    void worksWithoutAFolder() throws IOException {
        UserCache unusable = new UserCache(Files.createFile(folder.resolve("file")));

        assertThat(new PtxCache(unusable, List.of(compiler("cc"))).compile("a", 80))
                .isEqualTo("cc a 80");
    }

    @Test
    void anNvccThatCannotListItsArchitecturesIsNotBlamedOnTheCode() throws IOException {
        Path nvcc = Files.writeString(folder.resolve("nvcc"), "#!/bin/sh\necho \"Unknown option $1\"\nexit 1\n");
        assertThat(nvcc.toFile().setExecutable(true)).isTrue();
        PtxCache cache = new PtxCache(new UserCache(folder), List.of(() -> Nvcc.findOn(folder.toString())));

        assertThatThrownBy(() -> cache.compile("a", 80))
                .hasMessageContainingAll(nvcc + " is too old", "Unknown option --list-gpu-arch")
                .hasFieldOrPropertyWithValue("reason", BackendException.Reason.UNSUITED);
    }

    @Test
    void triesEachCompilerAndSaysWhyNoneServed() {
        PtxCache both = new PtxCache(new UserCache(folder), List.of(compiler("one"), compiler("two"), Optional::empty));

        assertThat(both.compile("not for one", 80)).startsWith("two");
        assertThatThrownBy(() -> both.compile("not for one or two", 80)).hasMessage("the log of two");
        assertThatThrownBy(() -> both.compile("a", 70)).hasMessageContaining("compute_70");
        assertThatThrownBy(() -> new PtxCache(new UserCache(folder), List.of(Optional::empty)).compile("a", 80))
                .hasMessageContaining("neither libnvrtc.so.12 nor nvcc");
    }
}
