/** How all commands put numbers, times, JSON and usage errors into text. No state. */
package dev.offload.internal.cli.text;
