/** What generated stubs call. It is stable, so that compiled programs keep working, but not meant to be used by hand. */
package dev.offload.spi;
