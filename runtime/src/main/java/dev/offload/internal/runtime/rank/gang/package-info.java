/** How a gang's member writes its part of a gang checkpoint, and reads its parts of arrays from the stores. */
package dev.offload.internal.runtime.rank.gang;
