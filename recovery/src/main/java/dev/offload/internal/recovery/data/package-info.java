/**
 * Resident data: where each version is, how it moves, when it is stored, and how a lost one is rebuilt. Other packages
 * speak to it of tasks and ranks, and never see a version. The host's loop owns it.
 */
package dev.offload.internal.recovery.data;
