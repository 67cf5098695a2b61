/** The code behind the API's static and default methods. */
package dev.offload.internal.api;
