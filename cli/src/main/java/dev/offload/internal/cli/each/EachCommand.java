package dev.offload.internal.cli.each;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.offload.OffloadException;
import dev.offload.internal.cli.install.Installation;
import dev.offload.internal.cli.run.SettingFlags;
import dev.offload.internal.cli.run.SupervisionFlags;
import dev.offload.internal.launcher.RunRequest;
import dev.offload.internal.run.files.FileReplacement;
import dev.offload.internal.runtime.each.EachItem;
import dev.offload.internal.runtime.each.EachItem.Field;
import dev.offload.internal.runtime.each.EachItem.Part;
import dev.offload.internal.runtime.each.EachMain;
import dev.offload.internal.settings.Setting;
import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code offload each}. All that can be wrong with the list is found before the first command runs. */
@Command(
        name = "each",
        description = {
            "Run a command once for each line of a list, or for each row of a CSV file.",
            "{} stands for the line, {.} for it without its extension, {/} and {/.} for the same of its last part, and {#} for its number."
                    + " {name} stands for the cell in that column. They work in the flags' values too."
        })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class EachCommand implements Callable<Integer> {
    private static final int MOST_LIST_BYTES = 128 << 20;

    private static final Set<Field> READ = EnumSet.of(Field.INPUT, Field.STDIN);
    private static final Set<Field> WRITTEN = EnumSet.of(Field.OUTPUT, Field.OUTPUT_FOLDER, Field.STDOUT, Field.STDERR);

    @Parameters(index = "0", paramLabel = "LIST", description = "The file, or - for standard input.")
    String list;

    @Parameters(index = "1..*", arity = "1..*", paramLabel = "WORD", description = "The command, after --.")
    List<String> words;

    @Mixin
    CommandFlags flags;

    @Option(names = "--encoding", paramLabel = "NAME", description = "The list's encoding. Default: UTF-8.")
    Charset encoding = UTF_8;

    @Mixin
    SupervisionFlags supervision;

    @Mixin
    SettingFlags settings;

    @Override
    public Integer call() throws IOException, InterruptedException {
        CommandTemplate template = new CommandTemplate(flags.partsWith(words));
        List<ListRow> rows = readRows(template);
        check(rows, template);
        RunRequest request = new RunRequest(Installation.classPath(), EachMain.class.getName());
        request.ownJars = Installation.root();
        request.inheritsInput = false;
        request.settings.putAll(settings.given());
        spareTheCores(request);
        return supervision.run(request, launch -> {
            Path plan = launch.path().resolve("each-plan");
            try (DataOutputStream out = new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(plan)))) {
                out.writeInt(rows.size());
                for (ListRow row : rows) {
                    template.fill(row).writeTo(out);
                }
            }
            request.variables.put(EachMain.PLAN_VARIABLE, plan.toString());
        });
    }

    /** These JVMs only start programs. The second compiler would take more from those than it saves, and so would the JDK's helper. */
    private static void spareTheCores(RunRequest request) {
        request.hostJvmFlags.add("-XX:TieredStopAtLevel=1");
        String flags = "-XX:TieredStopAtLevel=1"
                + (Runtime.version().feature() < 25 ? " -Djdk.lang.Process.launchMechanism=VFORK" : "");
        String users = request.settings.getOrDefault(
                Setting.RANK_JVM_FLAG, System.getenv().getOrDefault(Setting.RANK_JVM_FLAG.variable(), ""));
        request.settings.put(Setting.RANK_JVM_FLAG, flags + " " + users);
    }

    private List<ListRow> readRows(CommandTemplate template) {
        try {
            String text = readText();
            if (text.isBlank()) {
                throw new IllegalArgumentException("it is empty");
            }
            if (!template.isForTable() && list.matches("(?i).*\\.[ct]sv")) {
                throw new IllegalArgumentException(
                        "it is a table, so name its columns, as in {file}. To take its lines as they are, give it as - on standard input");
            }
            List<ListRow> rows = template.isForTable()
                    ? TableList.read(text, template.placeholders())
                    : LineList.read(text, template.placeholders());
            if (rows.isEmpty()) {
                throw new IllegalArgumentException("it has no items");
            }
            return rows;
        } catch (IllegalArgumentException e) {
            throw unusable(String.valueOf(e.getMessage()));
        }
    }

    private String readText() {
        try (InputStream in = list.equals("-") ? System.in : new FileInputStream(list)) {
            byte[] bytes = in.readNBytes(MOST_LIST_BYTES + 1);
            if (bytes.length > MOST_LIST_BYTES) {
                throw unusable("it is larger than " + (MOST_LIST_BYTES >> 20) + " MiB. Split it");
            }
            // Files that were joined have a byte order mark each.
            String text = encoding.newDecoder()
                    .decode(ByteBuffer.wrap(bytes))
                    .toString()
                    .replace("\uFEFF", "");
            if (text.indexOf('\0') >= 0) {
                throw new CharacterCodingException();
            }
            return text;
        } catch (CharacterCodingException e) {
            throw unusable("it is not text in " + encoding
                    + ". Save it as CSV in UTF-8, or name its encoding, as in --encoding UTF-16 or windows-1252");
        } catch (IOException e) {
            throw unusable(String.valueOf(e.getMessage()));
        }
    }

    private void check(List<ListRow> rows, CommandTemplate template) {
        Map<Path, Integer> writers = new HashMap<>();
        for (ListRow row : rows) {
            try {
                EachItem item = template.fill(row);
                var unused = item.toCall();
                item.parts().forEach(part -> checkFile(part, row.line(), writers));
            } catch (IllegalArgumentException e) {
                throw unusable("for line " + row.line() + ", " + e.getMessage());
            }
        }
    }

    private static void checkFile(Part part, int line, Map<Path, Integer> writers) {
        if (READ.contains(part.field()) && !Files.isReadable(Path.of(part.value()))) {
            throw new IllegalArgumentException("the input " + part.value() + " cannot be read");
        }
        if (WRITTEN.contains(part.field())) {
            Path file = Path.of(part.value()).toAbsolutePath().normalize();
            int writer = writers.computeIfAbsent(file, first -> line);
            if (writer != line && !FileReplacement.isSpecial(file)) {
                throw new IllegalArgumentException("the output " + part.value() + " is that of line " + writer
                        + " too. Put a placeholder in its name");
            }
        }
    }

    private OffloadException unusable(String reason) {
        return new OffloadException(
                "the list " + (list.equals("-") ? "on standard input" : list) + " cannot be used: " + reason + ".");
    }
}
