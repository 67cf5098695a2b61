package dev.offload.internal.batch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.offload.OffloadException;
import dev.offload.internal.scheduler.Job;
import dev.offload.internal.scheduler.Speedup;
import dev.offload.internal.settings.Durations;
import dev.offload.internal.settings.Words;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a job list: {@code NAME SIZES [estimate=TIME] [arrives=TIME] [speedup=CURVE] ARGUMENTS}, a job a line. */
final class JobList {
    static final int MOST_JOBS = 10_000;
    static final int MOST_BYTES = 4 << 20;

    private static final List<String> FIELDS = List.of("estimate", "arrives", "speedup");
    private static final Pattern FIELD = Pattern.compile("(\\w+)=(.*)");
    private static final Pattern SIZES = Pattern.compile("(\\d{1,9})(?:/(\\d{1,9})/(\\d{1,9}))?");

    private JobList() {}

    /** The check may refuse a job by an OffloadException, which then gets the job's line. */
    static List<JobSpec> read(Path file, Consumer<JobSpec> check) {
        List<String> lines = textOf(file).lines().toList();
        Map<String, JobSpec> jobs = new LinkedHashMap<>();
        for (int next = 0; next < lines.size(); ) {
            int line = next + 1;
            try {
                ShellWords words = new ShellWords();
                boolean goesOn = true;
                while (goesOn && next < lines.size()) {
                    goesOn = words.add(lines.get(next++));
                }
                if (!words.finish().isEmpty()) {
                    add(jobs, parse(new ArrayDeque<>(words.finish()), line));
                }
            } catch (IllegalArgumentException e) {
                throw errorAt(file, line, e);
            }
        }
        if (jobs.isEmpty()) {
            throw new OffloadException(file + " has no job. A line looks like: survey 1/2/4 -cp out Survey");
        }
        for (JobSpec job : jobs.values()) {
            try {
                check.accept(job);
            } catch (OffloadException e) {
                throw errorAt(file, job.line(), e);
            }
        }
        return List.copyOf(jobs.values());
    }

    /** A line that reads back as the same job. */
    static String format(JobSpec job) {
        Job.Sizes sizes = job.sizes();
        StringJoiner line = new StringJoiner(" ");
        line.add(job.name()).add(sizes.min() + "/" + sizes.preferred() + "/" + sizes.max());
        if (job.hasEstimate()) {
            line.add("estimate=" + durationOf(job.estimateSeconds()));
        }
        if (job.arrivalSeconds() > 0) {
            line.add("arrives=" + durationOf(job.arrivalSeconds()));
        }
        if (!job.speedup().equals(Speedup.LINEAR)) {
            line.add("speedup=" + job.speedup().text());
        }
        return line.add(Words.join(job.arguments())).toString();
    }

    private static String durationOf(double seconds) {
        return Durations.format(Duration.ofNanos(Math.round(seconds * 1e9)));
    }

    private static OffloadException errorAt(Path file, int line, RuntimeException cause) {
        return new OffloadException(file + ", line " + line + ": " + cause.getMessage());
    }

    private static String textOf(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MOST_BYTES + 1);
            if (bytes.length > MOST_BYTES) {
                throw new OffloadException(file + " is larger than 4 MiB, the limit for a job list");
            }
            String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
            if (text.contains("\0")) {
                throw new CharacterCodingException();
            }
            return text.replace("\uFEFF", "");
        } catch (CharacterCodingException e) {
            throw new OffloadException(file + " is not text in UTF-8. Save it as that.");
        } catch (NoSuchFileException e) {
            throw new OffloadException("there is no job list " + file);
        } catch (IOException e) {
            throw new OffloadException("the job list " + file + " cannot be read: " + e.getMessage());
        }
    }

    private static void add(Map<String, JobSpec> jobs, JobSpec job) {
        JobSpec earlier = jobs.putIfAbsent(job.name().toLowerCase(Locale.ROOT), job);
        if (earlier != null) {
            throw new IllegalArgumentException(
                    "line " + earlier.line() + " has a job named " + earlier.name() + " too");
        }
        if (jobs.size() > MOST_JOBS) {
            throw new IllegalArgumentException("a list may have " + MOST_JOBS + " jobs at most");
        }
    }

    private static JobSpec parse(Deque<String> words, int line) {
        String name = words.remove();
        if (!name.matches("\\w[\\w.-]{0,63}")) {
            throw new IllegalArgumentException("a line starts with the job's name, which names its folder too: up to 64"
                    + " of a-z, A-Z, 0-9, _, . and -, but not . or - first. '" + name + "' is not one");
        }
        Job.Sizes sizes = sizesOf(Objects.requireNonNullElse(words.poll(), ""));
        Map<String, String> fields = takeFields(words);
        String first = Objects.requireNonNullElse(words.peek(), "");
        if (FIELDS.contains(first.toLowerCase(Locale.ROOT))) {
            throw new IllegalArgumentException("write " + first + "=VALUE, without spaces");
        }
        if (first.matches("(.*/)?offload|run|java")) {
            throw new IllegalArgumentException(
                    "leave out '" + first + "': a job has just the arguments of offload run");
        }
        String arrival = fields.getOrDefault("arrives", "0");
        return new JobSpec(
                name,
                line,
                sizes,
                fields.containsKey("estimate") ? secondsOf(fields.get("estimate")) : Job.NO_ESTIMATE,
                arrival.matches("(?i)0+(\\.0+)?(ms|s|m|min|h|d)?") ? 0 : secondsOf(arrival),
                Speedup.parse(fields.getOrDefault("speedup", "linear")),
                List.copyOf(words));
    }

    private static Job.Sizes sizesOf(String word) {
        Matcher sizes = SIZES.matcher(word);
        if (!sizes.matches()) {
            throw new IllegalArgumentException("after the name come the sizes, as 2 or as minimum/preferred/maximum"
                    + " like 1/2/4" + (word.isEmpty() ? "" : ", not '" + word + "'"));
        }
        int min = Integer.parseInt(sizes.group(1));
        return sizes.group(2) == null
                ? new Job.Sizes(min, min, min)
                : new Job.Sizes(min, Integer.parseInt(sizes.group(2)), Integer.parseInt(sizes.group(3)));
    }

    private static Map<String, String> takeFields(Deque<String> words) {
        Map<String, String> fields = new HashMap<>();
        while (!words.isEmpty()) {
            Matcher field = FIELD.matcher(words.element());
            if (!field.matches()) {
                break;
            }
            String key = field.group(1).toLowerCase(Locale.ROOT);
            if (!FIELDS.contains(key)) {
                throw new IllegalArgumentException(
                        "a job has no '" + field.group(1) + "'. Choose from " + String.join(", ", FIELDS));
            }
            if (fields.put(key, field.group(2)) != null) {
                throw new IllegalArgumentException(key + " is given twice");
            }
            words.remove();
        }
        return fields;
    }

    private static double secondsOf(String duration) {
        return Durations.parse(duration).toNanos() / 1e9;
    }
}
