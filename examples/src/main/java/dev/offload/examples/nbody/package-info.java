/** An N-body simulation on devices. */
package dev.offload.examples.nbody;
