/**
 * A program's own files and class path: telling whether they have changed, and replacing one safely. The only shared
 * state is the cache of digests, which is synchronized.
 */
package dev.offload.internal.run.files;
