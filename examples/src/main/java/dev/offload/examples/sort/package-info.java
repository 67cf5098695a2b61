/** A sort of more records than any process, or all of memory, can hold. */
package dev.offload.examples.sort;
