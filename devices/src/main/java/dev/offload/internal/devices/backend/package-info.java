/**
 * What a back end must provide, and what the two share: the types of a launch, and the loading of native libraries.
 */
package dev.offload.internal.devices.backend;
