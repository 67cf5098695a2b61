/**
 * Tests a program under injected faults, with JUnit 5.
 *
 * <pre>{@code
 * @OffloadTest(faults = "kill-rank at during-task of Survey.image call 1")
 * void aShotSurvivesItsRank(OffloadRuntime runtime, History history) {
 *     assertArrayEquals(expected, SurveyTasks.on(runtime).image(7, model).join());
 *     history.awaitAttempts("Survey.image", 1, 2);
 * }
 * }</pre>
 */
package dev.offload.testkit;
