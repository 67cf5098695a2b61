/**
 * Seeded simulation of whole runs. The client, the host's loop, the coordinator, the journal, the resume, the stores
 * and the ranks are the real code, and run real {@code @Offload} methods. Their threads take turns on a simulated clock, so one seed
 * decides all that happens.
 *
 * <table>
 *   <caption>Where to look</caption>
 *   <tr><td>The order of a run<td>{@code Run}, then {@code Host} for one start of the host
 *   <tr><td>Time, threads and chance<td>{@code World}, {@code Scheduler}, {@code ThreadSet}
 *   <tr><td>What is simulated<td>{@code Cluster}, {@code Rank}, {@code RingRelay}, {@code Communicator}, {@code Disk},
 *       {@code Handles}
 *   <tr><td>The program<td>{@code Program} and {@code Main}; {@code Script} and {@code Attempt} for its tasks
 *   <tr><td>What goes wrong<td>{@code Faults}, {@code Orders}, {@code NodeStores}
 *   <tr><td>What must hold<td>The checkers and {@code Makings}. They see the journal, the results, and what the tasks' own code saw.
 * </table>
 */
package dev.offload.internal.runtime.simulation;
