package dev.offload.internal.devices;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Drives the real JCuda against the double of libcuda. This proves no kernel. */
class FakeCudaTest {
    @Test
    void theCudaBackEndCallsTheDriverProperly(@TempDir Path folder) throws Exception {
        FakeCuda fake = FakeCuda.buildIn(folder);
        Map<String, String> environment = new HashMap<>(fake.environment(FakeCudaChecks.MEMORY_BYTES));
        environment.put("JDK_JAVA_OPTIONS", "-Xlog:class+load:file=classes.log");

        Tools.java(
                folder,
                environment,
                ChildSuite.class,
                FakeCudaChecks.class.getName(),
                FakeCudaChecks.Misuses.class.getName());

        assertThat(fake.misuses()).isEqualTo(FakeCudaChecks.Misuses.EXPECTED);
        assertThat(folder.resolve("tmp")).isEmptyDirectory();
        assertThat(Files.readString(folder.resolve("classes.log")))
                .contains("jcuda.driver.JCudaDriver")
                .doesNotContain(" org.jocl.", ".opencl.");
    }
}
