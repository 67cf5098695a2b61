/**
 * Holds a rank's versions of residents, on its heap or its device, and lends them to attempts.
 *
 * <p>The task thread owns them. The one other thread, that of {@link
 * dev.offload.internal.runtime.rank.residents.VersionSender}, is sent the numbers of the versions that the host wants.
 * It reads a version on the heap as it is, and takes the lock of {@link
 * dev.offload.internal.runtime.rank.residents.RankResidents} for one on a device.
 */
package dev.offload.internal.runtime.rank.residents;
