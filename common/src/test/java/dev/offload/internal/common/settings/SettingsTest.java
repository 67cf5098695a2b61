package dev.offload.internal.common.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offload.OffloadException;
import dev.offload.OffloadRuntime;
import dev.offload.internal.settings.Setting;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsTest {
    @Test
    void aSettingHasOneNameInEverySpelling() {
        Setting setting = Setting.CORES_PER_RANK;

        assertThat(List.of(setting.flag(), setting.property(), setting.variable()))
                .containsExactly("--cores-per-rank", "offload.cores-per-rank", "OFFLOAD_CORES_PER_RANK");
    }

    @Test
    void everySettingHasABuilderMethodButThoseThatMpiexecNeeds() {
        List<String> methods = Stream.of(OffloadRuntime.Builder.class.getMethods())
                .map(method -> method.getName().replaceAll("([A-Z])", "-$1").toLowerCase(Locale.ROOT))
                .toList();

        assertThat(Setting.values())
                .extracting(Setting::key)
                .filteredOn(key -> !methods.contains(key))
                .containsExactly("network", "interface");
    }

    @Test
    void codeWinsOverPropertiesWhichWinOverVariables() {
        Properties properties = new Properties();
        properties.setProperty("offload.ranks", "2");
        properties.setProperty("offload.max-pending", "2");
        Map<String, String> variables =
                Map.of("OFFLOAD_RANKS", "3", "OFFLOAD_MAX_PENDING", "3", "OFFLOAD_CORES_PER_RANK", "3");

        Settings settings = Settings.resolve(Map.of(Setting.RANKS, "1"), properties, variables);

        assertThat(settings.ranks()).isEqualTo(1);
        assertThat(settings.count(Setting.MAX_PENDING)).isEqualTo(2);
        assertThat(settings.count(Setting.CORES_PER_RANK)).isEqualTo(3);
    }

    @Test
    void whatIsAbsentOrBlankHasItsDefault() {
        Settings settings = Settings.of(Map.of(Setting.RANK_TIMEOUT, " ", Setting.DIR, ""));

        assertThat(settings.duration(Setting.RANK_TIMEOUT)).hasSeconds(10);
        assertThat(settings.path(Setting.DIR)).isEmpty();
        assertThat(settings.transport()).isEqualTo(Transport.AUTO);
        assertThat(settings.isOn(Setting.FRESH)).isFalse();
        assertThat(settings.words(Setting.RANK_ENV)).isEmpty();
    }

    @Test
    void valuesMayHaveSpacesAroundThemAndAnyLetterCase() {
        Settings settings = Settings.of(Map.of(
                Setting.RANKS, " 04 ",
                Setting.FRESH, "Yes\r",
                Setting.TRANSPORT, " One-Sided",
                Setting.RANK_ENV, "A=1 'B=two words' C="));

        assertThat(settings.ranks()).isEqualTo(4);
        assertThat(settings.isOn(Setting.FRESH)).isTrue();
        assertThat(settings.transport()).isEqualTo(Transport.ONE_SIDED);
        assertThat(settings.words(Setting.RANK_ENV)).containsExactly("A=1", "B=two words", "C=");
    }

    @Test
    void ranksFillTheSlotsOrElseTheCores() {
        assertThat(Settings.of(Map.of(Setting.HOSTS, "n1:4,n2:3")).ranks()).isEqualTo(7);
        assertThat(Settings.of(Map.of()).ranks()).isEqualTo(Runtime.getRuntime().availableProcessors());
        assertThat(Settings.of(Map.of(Setting.CORES_PER_RANK, "100000")).ranks())
                .isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource({
        "RANKS, 0, is not a whole number",
        "RANKS, 2.5, is not a whole number",
        "MAX_PENDING, 99999999999, is not a whole number",
        "RANK_TIMEOUT, 10, is not a duration",
        "FRESH, maybe, is not one of true",
        "TRANSPORT, tcp, is not one of auto",
        "RANK_JVM_FLAG, Xmx8g, is not a JVM flag",
        "RANK_ENV, PATH, is not of the form NAME=VALUE",
        "HOSTS, n1;n2, is not the name of a node"
    })
    void aWrongValueIsNamedWithItsSetting(Setting setting, String value, String problem) {
        assertThatThrownBy(() -> Settings.of(Map.of(setting, value)))
                .isInstanceOf(OffloadException.class)
                .hasMessageStartingWith("the setting " + setting.key() + " is wrong: '" + value + "' " + problem);
    }

    @Test
    void aWrongValueIsNamedWithItsSource() {
        Properties properties = new Properties();
        assertThatThrownBy(() -> Settings.resolve(Map.of(), properties, Map.of("OFFLOAD_RANKS", "x")))
                .hasMessageEndingWith("(from OFFLOAD_RANKS)");
        properties.setProperty("offload.ranks", "y");
        assertThatThrownBy(() -> Settings.resolve(Map.of(), properties, Map.of("OFFLOAD_RANKS", "x")))
                .hasMessageContaining("'y'")
                .hasMessageEndingWith("(from -Doffload.ranks)");
    }

    @Test
    void aBarePropertyTurnsASwitchOn() {
        Properties properties = new Properties();
        properties.setProperty("offload.fresh", "");

        assertThat(Settings.resolve(Map.of(), properties, Map.of()).isOn(Setting.FRESH))
                .isTrue();
    }

    @Test
    void settingsThatContradictEachOtherAreRefused() {
        assertThatThrownBy(() -> Settings.of(Map.of(Setting.HOSTS, "n1", Setting.HOSTFILE, "hosts")))
                .hasMessage("the settings hosts and hostfile exclude each other");
        assertThatThrownBy(() -> Settings.of(Map.of(Setting.FRESH, "true", Setting.KEEP_RESULTS, "1")))
                .hasMessage("the settings fresh and keep-results exclude each other");
        assertThatNoException()
                .isThrownBy(() -> Settings.of(Map.of(Setting.FRESH, "true", Setting.KEEP_RESULTS, "no")));
    }
}
