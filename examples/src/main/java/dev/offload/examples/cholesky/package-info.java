/** A tiled Cholesky factorization, whose tiles are residents. */
package dev.offload.examples.cholesky;
