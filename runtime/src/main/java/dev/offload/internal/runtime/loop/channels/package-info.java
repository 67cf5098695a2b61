/** The host's ends of its links: attempts become bytes, and reports become events. The host's loop owns them. */
package dev.offload.internal.runtime.loop.channels;
