package dev.offload.internal.cli.inspect;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.Gson;
import com.google.gson.JsonObject;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine;

/** What a command printed. An exception counts as status 2, with its message. */
record Ran(String out, String err) {
    static Ran expect(int status, Object command, Object... args) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int actual = new CommandLine(command)
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(err))
                .setExecutionExceptionHandler((e, failed, parsed) -> {
                    err.append(e.toString());
                    return 2;
                })
                .execute(Stream.of(args).map(String::valueOf).toArray(String[]::new));
        assertThat(actual).as("the status after: %s%s", out, err).isEqualTo(status);
        return new Ran(out.toString(), err.toString());
    }

    JsonObject json() {
        return new Gson().fromJson(out, JsonObject.class);
    }

    List<JsonObject> jsonLines() {
        return out.lines()
                .map(line -> new Gson().fromJson(line, JsonObject.class))
                .toList();
    }
}
