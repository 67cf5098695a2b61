package dev.offload.it;

import java.io.IOException;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The links from Markdown and HTML pages to local files. */
final class Links {
    private static final Pattern MARKDOWN_LINK = Pattern.compile("]\\(([^)\\s]+)\\)");
    private static final Pattern MARKDOWN_HEADING = Pattern.compile("(?m)^#+ (.*)");
    private static final Pattern HTML_LINK = Pattern.compile(" (?:href|src)=\"([^\"]+)\"");
    private static final Pattern HTML_ID = Pattern.compile(" id=\"([^\"]+)\"");

    private Links() {}

    static List<String> of(Path page) throws IOException {
        return find(isMarkdown(page) ? MARKDOWN_LINK : HTML_LINK, page)
                .filter(link -> !link.matches("[a-z]+:.*"))
                .map(link -> URLDecoder.decode(link, StandardCharsets.UTF_8))
                .toList();
    }

    /** Those that lead to no file, or to no anchor in it. */
    static List<String> deadOnesIn(List<Path> pages) throws IOException {
        Map<Path, List<String>> anchors = new HashMap<>();
        for (Path page : pages) {
            anchors.put(page, anchorsOf(page));
        }
        List<String> dead = new ArrayList<>();
        for (Path page : pages) {
            for (String link : of(page)) {
                String[] parts = link.split("#", 2);
                Path target = parts[0].isEmpty()
                        ? page
                        : page.resolveSibling(parts[0]).normalize();
                boolean alive = (parts.length == 1 || parts[1].isEmpty())
                        ? Files.exists(target)
                        : anchors.getOrDefault(target, List.of()).contains(parts[1]);
                if (!alive) {
                    dead.add(page + ": " + link);
                }
            }
        }
        return dead;
    }

    /** A heading's anchor is the one that GitHub gives it. */
    private static List<String> anchorsOf(Path page) throws IOException {
        return isMarkdown(page)
                ? find(MARKDOWN_HEADING, page)
                        .map(heading -> heading.toLowerCase(Locale.ROOT)
                                .replaceAll("[^\\w -]", "")
                                .replace(' ', '-'))
                        .toList()
                : find(HTML_ID, page)
                        .map(id -> id.replace("&lt;", "<").replace("&gt;", ">"))
                        .toList();
    }

    private static Stream<String> find(Pattern pattern, Path page) throws IOException {
        String outsideCode = Files.readString(page).replaceAll("(?ms)^ *```.*?^ *```", "");
        return pattern.matcher(outsideCode).results().map(match -> match.group(1));
    }

    private static boolean isMarkdown(Path page) {
        return page.toString().endsWith(".md");
    }
}
