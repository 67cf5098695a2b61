/** What a launcher and the processes that it starts agree on: files, flags, exit statuses and output. */
package dev.offload.internal.common.launch;
