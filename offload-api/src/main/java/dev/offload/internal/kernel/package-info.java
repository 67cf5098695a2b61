/** The API's kernel sources, as immutable values. */
package dev.offload.internal.kernel;
