/** Reads class files: what each method calls, and where its references go. Safe for many threads. */
package dev.offload.internal.runtime.code.classfile;
