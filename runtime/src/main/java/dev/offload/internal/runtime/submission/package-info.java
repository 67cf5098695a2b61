/**
 * What the program's threads and the host's loop share: a call, the commands that go to the loop, and the outcome that
 * comes back. No thread owns it. Each class is immutable, or says which threads may do what.
 */
package dev.offload.internal.runtime.submission;
