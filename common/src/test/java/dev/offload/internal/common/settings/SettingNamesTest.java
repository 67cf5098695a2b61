package dev.offload.internal.common.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offload.OffloadException;
import dev.offload.internal.settings.Setting;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingNamesTest {
    @ParameterizedTest
    @CsvSource({
        "offload.rank, offload.ranks",
        "offload.rnaks, offload.ranks",
        "offload.coresPerRank, offload.cores-per-rank",
        "Offload.rank.timout, offload.rank-timeout"
    })
    void aMisspeltPropertyIsRefused(String given, String meant) {
        Properties properties = new Properties();
        properties.setProperty(given, "1");

        assertThatThrownBy(() -> Settings.resolve(Map.of(), properties, Map.of()))
                .isInstanceOf(OffloadException.class)
                .hasMessage("-D" + given + " is not a setting. Did you mean -D" + meant + "?");
    }

    @Test
    void soIsAMisspeltVariable() {
        assertThatThrownBy(() -> Settings.resolve(Map.of(), new Properties(), Map.of("OFFLOAD_MAXPENDING", "1")))
                .hasMessage("OFFLOAD_MAXPENDING is not a setting. Did you mean OFFLOAD_MAX_PENDING?");
    }

    @Test
    void whatMayBeAnotherProgramsIsOnlyPointedOut() {
        Map<String, String> variables = Map.of(
                "OFFLOAD_INIT",
                "on_start",
                "OFFLOAD_REPORT",
                "2",
                "OFFLOAD_RUN_DIR",
                "a",
                "OFFLOAD_CACHE",
                "b",
                "OFFLOAD_RANKS",
                "3");

        assertThat(Settings.resolve(Map.of(), new Properties(), variables).ranks())
                .isEqualTo(3);
        assertThat(SettingNames.describeIgnored(new Properties(), variables))
                .containsExactly(
                        "OFFLOAD_INIT is not a setting, and is ignored.",
                        "OFFLOAD_REPORT is not a setting, and is ignored.",
                        "OFFLOAD_RUN_DIR is not a setting, and is ignored. Did you mean OFFLOAD_DIR?");
    }

    @Test
    void aNameInATestIsLookedUp() {
        assertThat(SettingNames.named(" Max-Pending")).isEqualTo(Setting.MAX_PENDING);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> SettingNames.named("offload.spare"))
                .withMessageEndingWith("Did you mean spares?");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> SettingNames.named("colour"))
                .withMessageContaining("Choose from: ranks, ");
    }
}
