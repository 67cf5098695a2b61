/**
 * Carries what ranks print to the host, and on to the supervisor. Each stream has a thread of its own, so that a slow
 * reader holds back the rank and never the host's loop.
 */
package dev.offload.internal.runtime.output;
