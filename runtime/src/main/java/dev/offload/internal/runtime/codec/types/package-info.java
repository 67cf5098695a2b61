/** What reflection and class files tell the codec about a type. Its caches are safe for many threads. */
package dev.offload.internal.runtime.codec.types;
