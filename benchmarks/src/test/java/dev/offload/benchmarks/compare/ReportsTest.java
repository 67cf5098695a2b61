package dev.offload.benchmarks.compare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.offload.benchmarks.compare.Contender.Role;
import java.io.StringReader;
import java.util.List;
import java.util.Set;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.w3c.dom.Document;
import org.xml.sax.InputSource;

class ReportsTest {
    private static final Machine MACHINE = new Machine("R&D <9>", 2, 8, "Linux", "17", 0);
    private static final List<Measure> TRIP = List.of(Measure.ROUND_TRIP);

    @Test
    void aRunThatIsCutShortReportsWhatItHas() throws Exception {
        Results results = results(MACHINE, Effort.FULL, TRIP);
        assertThat(plot(results).getElementsByTagName("circle").getLength()).isZero();

        record(results, 0, 10.0, 30.0, 11.0);

        assertThat(TableReport.of(results)).contains("| Round trip, µs | 11 (10 to 30) | not reached |");
        assertThat(plot(results).getElementsByTagName("circle").getLength()).isOne();
        assertThat(plot(results).getDocumentElement().getTextContent()).contains("R&D <9>");
    }

    @Test
    void keptFiguresAreMarkedAndNeverStandInForWantedOnes() {
        Results now = results(MACHINE, Effort.FULL, List.of());

        EarlierRun.fillIn(now, earlierJson());
        assertThat(TableReport.of(now)).contains("| not reached | 100 (100 to 100) † |", "† From an earlier run");

        record(now, 0, 20.0);
        assertThat(TableReport.of(now)).contains("| 20 (20 to 20) | 100 (100 to 100) † |", "0.2 times peer | met |");
    }

    @Test
    void figuresThatCannotBeComparedAreNotKept() {
        String json = earlierJson();
        Machine larger = new Machine(MACHINE.processor(), 64, 8, "Linux", "17", 0);
        Results alike = results(MACHINE, Effort.FULL, List.of());

        assertRefused(results(larger, Effort.FULL, TRIP), json, "another machine");
        assertRefused(results(MACHINE, Effort.QUICK, TRIP), json, "--quick");
        assertRefused(alike, json.replace("\"peer\"", "\"one-sided\""), "another comparison");
        assertRefused(alike, json.replace("100.0", "null"), "round-trip for peer are damaged");
        for (String other : List.of("", "{}", "[1]", json.substring(0, json.length() / 2))) {
            assertRefused(alike, other, "not the JSON of a comparison");
        }
    }

    private static void assertRefused(Results results, String json, String cause) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> EarlierRun.fillIn(results, json))
                .withMessageContaining(cause);
    }

    private static String earlierJson() {
        Results earlier = results(MACHINE, Effort.FULL, TRIP);
        record(earlier, 0, 70.0);
        record(earlier, 1, 100.0);
        return JsonReport.of(earlier);
    }

    private static void record(Results results, int column, Double... values) {
        results.lineUp().get(column).figures.put(Measure.ROUND_TRIP, new Samples(List.of(values)));
    }

    private static Results results(Machine machine, Effort effort, List<Measure> wantedOfPeer) {
        List<Outcome> lineUp =
                List.of(outcome("offload", Role.OFFLOAD, TRIP), outcome("peer", Role.JVM_PEER, wantedOfPeer));
        return new Results(machine, effort, Goal.ON_ONE_NODE, lineUp);
    }

    private static Outcome outcome(String name, Role role, List<Measure> wanted) {
        return new Outcome(new Contender(name, name, role, List.of(), 0, Set.of(Measure.values()), null), wanted);
    }

    private static Document plot(Results results) throws Exception {
        return DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(new InputSource(new StringReader(PlotReport.of(results))));
    }
}
