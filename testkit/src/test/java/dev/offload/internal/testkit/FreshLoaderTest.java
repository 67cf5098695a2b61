package dev.offload.internal.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.Task;
import dev.offload.device.Device;
import dev.offload.spi.TaskMethod;
import java.util.List;
import org.junit.jupiter.api.Test;

class FreshLoaderTest {
    @Test
    void offloadIsSharedEvenWhereItLiesInTheProgramsOwnJar() throws Exception {
        try (FreshLoader loader = new FreshLoader(Task.class)) {
            for (Class<?> type : List.of(Task.class, Device.class, TaskMethod.class)) {
                assertThat(loader.loadClass(type.getName())).isSameAs(type);
            }
        }
    }
}
