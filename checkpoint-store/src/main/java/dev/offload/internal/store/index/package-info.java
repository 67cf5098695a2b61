/**
 * Tables in unlinked, mapped files, so that what a resumed run looks up takes no heap. Each is for one thread at a
 * time.
 */
package dev.offload.internal.store.index;
