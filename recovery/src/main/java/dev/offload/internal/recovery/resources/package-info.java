/** What tasks ask for and what nodes have, as immutable values. */
@NullMarked
package dev.offload.internal.recovery.resources;

import org.jspecify.annotations.NullMarked;
