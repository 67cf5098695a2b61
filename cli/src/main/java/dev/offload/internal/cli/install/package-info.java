/**
 * Where Offload is installed, and the commands that hand that to other tools: classpath, env, openmpi, new and
 * completion.
 */
package dev.offload.internal.cli.install;
