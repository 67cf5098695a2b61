/** The demo: a seismic survey, with a task for each shot. */
package dev.offload.examples.wave;
