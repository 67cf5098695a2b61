package dev.offload.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.Offload;
import dev.offload.TaskContext;
import java.util.List;
import org.junit.jupiter.api.Test;

class ContextLoaderTest extends WithRuntime {
    /** Says whether it began with the program's loader, and leaves none. */
    @Offload
    static boolean careless(int number) {
        Thread thread = Thread.currentThread();
        boolean found = ContextLoaderTest.class.getClassLoader().equals(thread.getContextClassLoader());
        thread.setContextClassLoader(null);
        return found;
    }

    @Offload
    static List<Boolean> parent(TaskContext context) {
        ClassLoader own = ClassLoader.getPlatformClassLoader();
        Thread.currentThread().setContextClassLoader(own);
        boolean child = ContextLoaderTestTasks.on(context).careless(0).join();
        return List.of(child, own.equals(Thread.currentThread().getContextClassLoader()));
    }

    @Test
    void eachTaskBeginsWithTheProgramsLoaderAndKeepsItsOwnWhileItWaits() {
        start(1);
        ContextLoaderTestTasks own = ContextLoaderTestTasks.on(runtime);

        assertThat(own.careless(1).join()).isTrue();
        assertThat(own.careless(2).join()).isTrue();
        assertThat(own.parent().join()).containsExactly(true, true);
    }
}
