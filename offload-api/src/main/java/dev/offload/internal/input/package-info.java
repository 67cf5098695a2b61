/** The API's inputs and distributions, as immutable values. */
package dev.offload.internal.input;
