package dev.offload.internal.launcher.os;

import dev.offload.OffloadException;
import java.io.IOException;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

/** Handlers for signals. By reflection, because javac warns of any mention of the JDK's only class for them. */
public final class Signals {
    private Signals() {}

    /** Runs the action on a new thread at each such signal, in place of what the JVM would do. */
    public static void handle(String name, Runnable action) {
        try {
            Class<?> signalClass = Class.forName("sun.misc.Signal");
            Class<?> handlerClass = Class.forName("sun.misc.SignalHandler");
            Object signal = signalClass.getConstructor(String.class).newInstance(name);
            Object handler = MethodHandleProxies.asInterfaceInstance(
                    handlerClass,
                    MethodHandles.dropArguments(
                            MethodHandles.publicLookup()
                                    .findVirtual(Runnable.class, "run", MethodType.methodType(void.class))
                                    .bindTo(action),
                            0,
                            signalClass));
            signalClass.getMethod("handle", signalClass, handlerClass).invoke(null, signal, handler);
        } catch (ReflectiveOperationException e) {
            throw new OffloadException("this JVM cannot handle SIG" + name + ". Use a whole JDK, without -Xrs.", e);
        }
    }

    /** Java itself sends only SIGTERM and SIGKILL. */
    public static void hangUp(ProcessHandle process) {
        try {
            new ProcessBuilder("sh", "-c", "kill -HUP " + process.pid())
                    .start()
                    .onExit()
                    .join();
        } catch (IOException e) {
            process.destroyForcibly();
        }
    }
}
