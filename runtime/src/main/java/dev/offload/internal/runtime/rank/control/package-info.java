/**
 * Keeps a rank under its host's control: reads its tasks, writes its reports, takes the signals that overtake both,
 * and finds out whether the rank is still fit to work. It knows nothing of what a task does.
 *
 * <p>The task thread owns it. Signals come on the lifeline's thread, and meet the task thread in {@link
 * dev.offload.internal.runtime.rank.control.RankControl}, through which every wait of a rank goes.
 */
package dev.offload.internal.runtime.rank.control;
