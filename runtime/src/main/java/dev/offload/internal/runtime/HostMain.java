package dev.offload.internal.runtime;

import dev.offload.OffloadException;
import dev.offload.internal.common.launch.FatalError;
import dev.offload.internal.common.launch.LaunchFolder;
import dev.offload.internal.common.launch.Notice;
import dev.offload.internal.common.launch.TemporaryFolders;
import dev.offload.internal.common.nodes.HostShare;
import dev.offload.internal.runtime.multihost.JvmExit;
import dev.offload.internal.runtime.output.OutputRoute;
import dev.offload.internal.runtime.resume.MainArguments;
import dev.offload.internal.runtime.submission.Refusal;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** Where a host starts under the supervisor: {@code HostMain LAUNCH_FOLDER MAIN_CLASS ARGUMENTS...}. */
public final class HostMain {
    private HostMain() {}

    public static void main(String[] args) {
        // Loaded now, because the heap may be full by the time that it is needed.
        Thread.UncaughtExceptionHandler fatal = FatalError.HANDLER;
        Thread main = Thread.currentThread();
        try {
            run(args);
        } catch (Throwable evenTheReportFailed) {
            fatal.uncaughtException(main, evenTheReportFailed);
        }
    }

    private static void run(String[] args) throws Throwable {
        LaunchFolder folder = new LaunchFolder(Path.of(args[0]));
        Launch launch = new Launch(folder, Map.of(), null);
        launch.installForProcess();
        MainArguments.set(List.of(args).subList(1, args.length));
        int index = HostShare.ofRun(System.getenv()).index();
        TemporaryFolders.prefer(folder.temporary());
        OutputRoute.useSupervisor(folder, index);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> recordExit(folder, index)));
        folder.add(LaunchFolder.Fact.HOST_STARTED, index);
        Suspender.start(launch, index);
        MethodHandle main;
        try {
            main = findMain(args[1], ClassLoader.getSystemClassLoader());
        } catch (OffloadException e) {
            System.err.println(Notice.error(String.valueOf(e.getMessage())).line());
            System.exit(2);
            return;
        }
        try {
            main.invokeExact(Arrays.copyOfRange(args, 2, args.length));
        } catch (Refusal refusal) {
            String.valueOf(refusal.getMessage())
                    .lines()
                    .forEach(line -> System.err.println(Notice.error(line).line()));
            System.exit(1);
        } catch (Throwable e) {
            // As the JVM would, but without waiting for the program's other threads. During an exit, the runtime was
            // closed under main's feet, and its exception is no news.
            if (!JvmExit.hasBegun()) {
                exitFor(e, folder, index);
            }
        }
    }

    private static void exitFor(Throwable thrown, LaunchFolder folder, int index) {
        Thread.currentThread().getUncaughtExceptionHandler().uncaughtException(Thread.currentThread(), thrown);
        if (FatalError.outOfMemoryIn(thrown) != null) {
            folder.add(LaunchFolder.Fact.MAIN_OUT_OF_MEMORY, index);
        }
        System.exit(1);
    }

    public static MethodHandle findMain(String className, ClassLoader loader) {
        try {
            Method main = Class.forName(className, false, loader).getMethod("main", String[].class);
            if (!Modifier.isStatic(main.getModifiers()) || main.getReturnType() != void.class) {
                throw new NoSuchMethodException();
            }
            main.setAccessible(true);
            return MethodHandles.lookup().unreflect(main).asFixedArity();
        } catch (ClassNotFoundException e) {
            throw new OffloadException(
                    "the class " + className + " is not on the class path. Name its folder or jar with -cp.");
        } catch (ReflectiveOperationException e) {
            throw new OffloadException("the class " + className + " has no public static void main(String[])");
        }
    }

    private static void recordExit(LaunchFolder folder, int index) {
        if (!JvmExit.isBySignal()) {
            folder.add(LaunchFolder.Fact.ORDERLY_EXIT, index);
        }
    }
}
