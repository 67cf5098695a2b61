/**
 * A run's folder: what is in it, which host holds it, and which of its files are Offload's. An open folder belongs to
 * whoever opened it. The set of locks that this JVM holds is shared, and synchronized.
 */
package dev.offload.internal.run.folder;
