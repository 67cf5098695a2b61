package dev.offload.internal.cli.install;

import picocli.CommandLine.Command;

@Command(name = "classpath", description = "Print the class path to compile and run a program against.")
public final class ClassPathCommand implements Runnable {
    @Override
    public void run() {
        System.out.println(Installation.classPath());
    }
}
