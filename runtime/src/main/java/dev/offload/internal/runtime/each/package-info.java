/** The program that {@code offload each} runs on the host, and the file in which it gets its commands. All belongs to main's thread. */
@NullMarked
package dev.offload.internal.runtime.each;

import org.jspecify.annotations.NullMarked;
