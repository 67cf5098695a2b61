/** A command and its result as data, in the form in which they travel. */
@NullMarked
package dev.offload.internal.command;

import org.jspecify.annotations.NullMarked;
