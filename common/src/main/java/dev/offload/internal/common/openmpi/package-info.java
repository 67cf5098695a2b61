/** Where Open MPI is, the variables that it needs, and the two libraries that are preloaded with it. */
@NullMarked
package dev.offload.internal.common.openmpi;

import org.jspecify.annotations.NullMarked;
