package dev.offload.internal.runtime.rank.readonly;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.internal.runtime.codec.Codec;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;

class ReadCheckTest {
    @Test
    void aValueThatWasReadWithoutADigestCannotBeSealedEvenIfItGetsOneLater() {
        Codec codec = new Codec(getClass().getClassLoader());
        CheckBudget spent = new CheckBudget("step");
        spent.onChecked(false);
        spent.onWatched(true, 1_000_000_000);
        double[] cells = {1};
        Watch watch = new Watch(digests -> digests.digest(cells));
        assertThat(watch.holdsFor(cells, codec)).isTrue();

        ReadCheck check = new ReadCheck(spent, false, codec, Assertions::fail);
        check.addShared(watch, null, false, Assertions::fail);
        check.begin();
        cells[0] = 2;
        assertThat(check.end()).as("unnoticed").isNull();
        watch.digest(codec);

        assertThat(watch.holdsFor(cells, codec)).isFalse();
    }
}
