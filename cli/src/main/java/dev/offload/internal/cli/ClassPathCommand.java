package dev.offload.internal.cli;

import picocli.CommandLine.Command;

@Command(name = "classpath", description = "Print the class path to compile and run a program against.")
final class ClassPathCommand implements Runnable {
    @Override
    public void run() {
        System.out.println(Installation.classPath());
    }
}
