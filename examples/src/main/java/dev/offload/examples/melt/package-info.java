/** Sweeps LAMMPS, an MPI program, over temperatures. */
@NullMarked
package dev.offload.examples.melt;

import org.jspecify.annotations.NullMarked;
