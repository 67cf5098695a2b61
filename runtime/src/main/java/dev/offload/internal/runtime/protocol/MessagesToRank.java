package dev.offload.internal.runtime.protocol;

/**
 * What the ring to a rank carries: tasks, and each kind of {@link RankRequest}. A method gets what is in the {@link
 * MessageHeader}, and reads the message's parts from the ring itself, so that a large one is never copied.
 */
public interface MessagesToRank {
    void onTask(TaskHeader task);

    void onDropVersion(long version);

    void onInstallVersion();

    void onOpenStore();

    void onChildEnded(long attempt);

    void onRoom(long attempt, boolean hasRoom);
}
