/**
 * What hosts and ranks tell the user. It has no state that changes, so any thread may use it.
 */
package dev.offload.internal.runtime.log;
