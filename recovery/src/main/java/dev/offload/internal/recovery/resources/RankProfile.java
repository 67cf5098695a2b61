package dev.offload.internal.recovery.resources;

/**
 * How a rank's JVM is to be set up.
 *
 * @param ranksOnNode how many ranks share its node's memory, which decides the default heap
 * @param place among the ranks of all hosts on its node, if it is to bind itself to the cores that go with that; or else negative
 */
public record RankProfile(Shape shape, int ranksOnNode, int place) {}
