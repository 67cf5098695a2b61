/**
 * Matches this start of the host with what earlier starts journalled: gives calls their ids and seeds, and answers those
 * whose results still hold. It reads files, so that work is done by the program's threads or the data thread. The loop
 * only tells it of new results and files. Its state is safe for many threads.
 */
package dev.offload.internal.runtime.resume;
