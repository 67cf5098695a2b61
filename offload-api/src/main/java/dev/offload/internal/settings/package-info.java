/** The names of the settings, and the forms of text that the API itself reads and writes. */
package dev.offload.internal.settings;
