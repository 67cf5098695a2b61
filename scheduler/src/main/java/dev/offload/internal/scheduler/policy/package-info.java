/** The policies that decide which jobs get which slots. They keep no state between decisions. */
package dev.offload.internal.scheduler.policy;
