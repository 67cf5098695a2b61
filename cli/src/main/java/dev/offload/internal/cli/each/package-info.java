/** {@code offload each}: reads a list, and fills a command in for each of its lines. */
@NullMarked
package dev.offload.internal.cli.each;

import org.jspecify.annotations.NullMarked;
