/** The ranks' logs in a run's folder, and the index beside each that says which attempt wrote what. */
@NullMarked
package dev.offload.internal.run.logs;

import org.jspecify.annotations.NullMarked;
