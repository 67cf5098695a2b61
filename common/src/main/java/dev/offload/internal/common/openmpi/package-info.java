/** Where Open MPI is, and the variables that it needs. */
@NullMarked
package dev.offload.internal.common.openmpi;

import org.jspecify.annotations.NullMarked;
