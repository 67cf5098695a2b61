package dev.offload.internal.cli.each;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offload.internal.runtime.each.EachItem.Field;
import dev.offload.internal.runtime.each.EachItem.Part;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ListsTest {
    private static CommandTemplate template(String... words) {
        return new CommandTemplate(
                Stream.of(words).map(word -> new Part(Field.WORD, word)).toList());
    }

    private static List<String> wordsFor(String list, String... command) {
        CommandTemplate template = template(command);
        List<ListRow> rows = template.isForTable()
                ? TableList.read(list, template.placeholders())
                : LineList.read(list, template.placeholders());
        return rows.stream()
                .flatMap(row -> template.fill(row).parts().stream())
                .map(Part::value)
                .toList();
    }

    @Test
    void aLineIsOneWordAndOtherBracesStay() {
        assertThat(wordsFor(" in/a b.tar.gz \r\n\r\n{}\r\n", "{print}", "{}", "{.}", "{/}", "out/{/.}-{#}"))
                .containsExactly(
                        "{print}",
                        "in/a b.tar.gz",
                        "in/a b.tar",
                        "a b.tar.gz",
                        "out/a b.tar-1",
                        "{print}",
                        "{}",
                        "{}",
                        "{}",
                        "out/{}-2");
        assertThat(wordsFor("x", "gzip", "${HOME}", "{{}}")).containsExactly("gzip", "${HOME}", "{}", "x");
        assertThat(wordsFor("x", "bash", "run.sh", "-c", "{}")).containsExactly("bash", "run.sh", "-c", "x");
        assertThat(wordsFor("name\nx", "{#}", "{name}")).containsExactly("1", "x");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "deck,time step\n\"a, b\",0.5\nc,\n",
                "Deck;TIME_STEP;;\r\na, b;0.5;;\r\n;;;\r\nc;;;\r\n",
                "Sweep of March\n\nnote\ttime step\tdeck\nx\t0.5\ta, b\ny\t\tc",
                "sep=;\n deck ; time step \n \"a, b\" ; 0.5\ndeck;time step\nc;\n"
            })
    void aTableIsTheSameHoweverItWasSaved(String table) {
        assertThat(wordsFor(table, "{deck}", "dt={time step}")).containsExactly("a, b", "dt=0.5", "c", "dt=");
    }

    @Test
    void aTableThatCouldBeMisreadIsRefusedWithItsLine() {
        assertThatThrownBy(() -> wordsFor("a,b\n1,2\n1,5,2\n", "{b}")).hasMessageStartingWith("line 3 has 3 cells");
        assertThatThrownBy(() -> wordsFor("a,b\n1,2\n\nSource: ours\n", "{a}"))
                .hasMessageStartingWith("line 4 has 1 cells");
        assertThatThrownBy(() -> wordsFor("a,b\n1,2\n", "{c}"))
                .hasMessageStartingWith("it has no column c. Its header seems to be: a, b");
        assertThatThrownBy(() -> wordsFor("a,A\n1,2\n", "{a}")).hasMessageContaining("several columns");
        assertThatThrownBy(() -> wordsFor("a,b\n\"1,2\n", "{a}")).hasMessageContaining("quotes");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "printf %s {}",
                "printf %s \"{}\"",
                "printf %s '{}'",
                "printf %s \"$(printf %s {})\"",
                ": \"it's (\" \\'; printf %s {}",
                "# it's\nprintf %s {}",
                "printf %s \"$(cat <<END\n{}\nEND\n)\"",
                ": <<E\n'\nE\nprintf %s {}"
            })
    void aShellNeverReadsAValueAsCode(String script) throws IOException {
        String value = "a  '\"; echo * $(echo x) `echo y` \\";
        List<Part> parts = template("bash", "-o", "pipefail", "-Eec", script)
                .fill(LineList.read(value, Set.of("")).get(0))
                .parts();
        ProcessBuilder shell = new ProcessBuilder(parts.stream()
                .filter(part -> part.field() == Field.WORD)
                .map(Part::value)
                .toList());
        parts.stream()
                .filter(part -> part.field() == Field.VARIABLE)
                .map(part -> part.value().split("=", 2))
                .forEach(pair -> shell.environment().put(pair[0], pair[1]));
        assertThat(shell.start().getInputStream()).hasContent(value);
    }
}
