/**
 * The one table of values: large results and arguments, residents' versions, and saves. It knows where each is, who needs
 * it, when it is to be written, and how a lost one is made again. Begin reading with {@code Value} and {@code Values}.
 * Other packages speak to it of tasks and ranks, and never see a value. The host's loop owns it.
 */
package dev.offload.internal.recovery.data;
