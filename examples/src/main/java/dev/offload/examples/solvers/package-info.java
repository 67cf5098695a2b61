/** Iterative solvers that run as gangs. */
package dev.offload.examples.solvers;
