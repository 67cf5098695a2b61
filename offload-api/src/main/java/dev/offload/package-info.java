/**
 * Runs static methods as tasks on other processes, and replays them when a process dies.
 *
 * <pre>{@code
 * public final class Survey {
 *     @Offload
 *     static double[] image(int shot, double[] model) { ... }
 *
 *     public static void main(String[] args) {
 *         try (OffloadRuntime runtime = OffloadRuntime.start()) {
 *             double[] image = SurveyTasks.on(runtime).image(7, model).join();
 *         }
 *     }
 * }
 * }</pre>
 *
 * <p>Tasks must be safe to run twice, and {@code main} must be safe to run again.
 */
package dev.offload;
