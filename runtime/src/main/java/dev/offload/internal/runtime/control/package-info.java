/**
 * Orders to a running host from outside it, such as a resize: the socket, both its ends, and the orders that outlive a
 * host. The server has threads of its own, and gives an order as the program would.
 */
package dev.offload.internal.runtime.control;
