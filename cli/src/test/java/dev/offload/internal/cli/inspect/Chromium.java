package dev.offload.internal.cli.inspect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.gson.Gson;
import com.google.gson.JsonObject;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Opens a report in a headless browser that can reach no network. */
final class Chromium {
    private static final Pattern ANSWER = Pattern.compile("answer:([^<]*)");

    private Chromium() {}

    /** Skips the test without Chromium, unless {@code REQUIRED_TOOLS} names it, as it does in CI. */
    static void assumePresent() {
        assumeTrue(
                System.getenv().getOrDefault("REQUIRED_TOOLS", "").contains("chromium")
                        || Stream.of(System.getenv("PATH").split(":"))
                                .anyMatch(folder -> Files.isExecutable(Path.of(folder, "chromium"))),
                "chromium is not on the PATH");
    }

    /** Runs a function's body once the page has loaded, with the helpers of probe.js, and returns what it does. */
    static JsonObject ask(Path page, String script) throws IOException, InterruptedException {
        Path folder = Files.createTempDirectory(page.getParent(), "b");
        String probe;
        try (InputStream in = Chromium.class.getResourceAsStream("probe.js")) {
            probe = "<script>" + new String(in.readAllBytes(), UTF_8) + "function question() {" + script + "}</script>";
        }
        Path copy = Files.writeString(
                folder.resolve("page.html"), Files.readString(page).replace("</head>", probe + "</head>"));
        ProcessBuilder command = new ProcessBuilder(
                        "chromium",
                        "--headless",
                        // The sandbox does not start for root, or in most containers.
                        "--no-sandbox",
                        "--disable-gpu",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--no-proxy-server",
                        "--host-resolver-rules=MAP * ~NOTFOUND",
                        "--user-data-dir=" + folder.resolve("profile"),
                        "--window-size=1300,1000",
                        "--dump-dom",
                        copy.toUri().toString())
                .redirectOutput(folder.resolve("out").toFile())
                .redirectError(folder.resolve("err").toFile());
        command.environment().put("HOME", folder.toString());
        Process browser = command.start();
        try {
            assertThat(browser.waitFor(3, TimeUnit.MINUTES)).as("Chromium ends").isTrue();
        } finally {
            browser.descendants().forEach(ProcessHandle::destroyForcibly);
            browser.destroyForcibly();
        }
        Matcher answer = ANSWER.matcher(Files.readString(folder.resolve("out")));
        assertThat(answer.find())
                .as("an answer, after: %s", Files.readString(folder.resolve("err")))
                .isTrue();
        JsonObject found = new Gson().fromJson(URLDecoder.decode(answer.group(1), UTF_8), JsonObject.class);
        assertThat(found.getAsJsonArray("errors")).isEmpty();
        return found;
    }
}
