package dev.offload.internal.settings;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WordsTest {
    @Test
    void splitsAtAnyWhiteSpaceOutsideQuotes() {
        assertThat(Words.split(" -Xmx8g\t-Dname='a  b'\n'' ")).containsExactly("-Xmx8g", "-Dname=a  b", "");
        assertThat(Words.split("  ")).isEmpty();
    }

    @Test
    void takesALoneQuoteLiterally() {
        assertThat(Words.split("OWNER=O'Brien B=1")).containsExactly("OWNER=O'Brien", "B=1");
    }

    @Test
    void quotesOnlyWhatAShellWouldChange() {
        assertThat(Words.join(List.of("-Da=/b,c", "two words", "$HOME", "it's")))
                .isEqualTo("-Da=/b,c 'two words' '$HOME' 'it'\\''s'");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " ", "'", "''", "\\", "\\'", "a\\", "\"a b\"", "$1", "a\nb", "größe"})
    void readsBackWhatWasAppended(String word) {
        assertThat(Words.split(Words.append(Words.append(null, word), word))).containsExactly(word, word);
    }
}
