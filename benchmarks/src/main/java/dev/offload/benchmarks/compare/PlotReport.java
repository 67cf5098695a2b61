package dev.offload.benchmarks.compare;

import com.google.errorprone.annotations.FormatMethod;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.DoubleUnaryOperator;

/** The results as SVG: a panel for each measure, with a dot for each system on a logarithmic axis. */
final class PlotReport {
    private static final int COLUMNS = 2;
    private static final int PANEL_WIDTH = 450;
    private static final int AXIS_LEFT = 135;
    private static final int AXIS_WIDTH = 235;
    private static final int TITLE_HEIGHT = 40;
    private static final int ROW_HEIGHT = 19;
    private static final int TICKS_HEIGHT = 24;
    private static final int CAPTION_HEIGHT = 52;
    /** It has a background of its own, because a page's colours need not be those that the browser prefers. */
    private static final String STYLE = """
        <style>
        text { font: 12px sans-serif; fill: #1f2328 }
        .title { font-weight: bold; font-size: 13px } .note { fill: #59636e; font-size: 11px }
        .page { fill: #ffffff } .grid { stroke: #d8dee4 }
        .OFFLOAD { fill: #0969da; stroke: #0969da } .FLOOR { fill: #ffffff; stroke: #59636e }
        .JVM_PEER, .PYTHON_PEER { fill: #6e7781; stroke: #6e7781 }
        @media (prefers-color-scheme: dark) {
          text { fill: #e6edf3 } .note { fill: #9198a1 }
          .page { fill: #0d1117 } .grid { stroke: #30363d }
          .OFFLOAD { fill: #58a6ff; stroke: #58a6ff } .FLOOR { fill: #0d1117; stroke: #9198a1 }
          .JVM_PEER, .PYTHON_PEER { fill: #9198a1; stroke: #9198a1 }
        }
        </style>
        """;

    private final StringBuilder svg = new StringBuilder();
    private final Results results;

    private PlotReport(Results results) {
        this.results = results;
    }

    static String of(Results results) {
        return new PlotReport(results).draw();
    }

    private String draw() {
        List<Measure> measures = results.measures().stream()
                .filter(measure -> !measured(measure).isEmpty())
                .toList();
        int rows =
                measures.stream().mapToInt(each -> measured(each).size()).max().orElse(0);
        int panelHeight = TITLE_HEIGHT + rows * ROW_HEIGHT + TICKS_HEIGHT;
        int width = COLUMNS * PANEL_WIDTH;
        int height = (measures.size() + COLUMNS - 1) / COLUMNS * panelHeight + CAPTION_HEIGHT;
        add("<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 %d %d' width='%1$d' height='%2$d'>", width, height);
        svg.append(STYLE);
        add("<rect class='page' width='%d' height='%d' rx='6'/>", width, height);
        for (int i = 0; i < measures.size(); i++) {
            add("<g transform='translate(%d %d)'>", i % COLUMNS * PANEL_WIDTH, i / COLUMNS * panelHeight);
            panel(measures.get(i));
            add("</g>");
        }
        text(16, height - 30, "start", "note", "The axes are logarithmic.");
        text(16, height - 14, "start", "note", results.caption());
        return svg + "</svg>\n";
    }

    private void panel(Measure measure) {
        List<Row> rows = measured(measure);
        DoubleSummaryStatistics extent = new DoubleSummaryStatistics();
        rows.forEach(row -> row.samples().values().forEach(extent::accept));
        int low = (int) Math.floor(Math.log10(extent.getMin()));
        int high = (int) Math.floor(Math.log10(extent.getMax())) + 1;
        DoubleUnaryOperator x = figure -> AXIS_LEFT + AXIS_WIDTH * (Math.log10(figure) - low) / (high - low);
        int bottom = TITLE_HEIGHT + rows.size() * ROW_HEIGHT;

        text(16, 28, "start", "title", measure.title);
        text(PANEL_WIDTH - 16, 28, "end", "note", (measure.higherIsBetter ? "more" : "less") + " is better");
        for (int power = low; power <= high; power++) {
            double tick = Math.pow(10, power);
            line("grid", x.applyAsDouble(tick), TITLE_HEIGHT, x.applyAsDouble(tick), bottom);
            text(x.applyAsDouble(tick), bottom + 14, "middle", "note", tickLabel(power));
        }
        double y = TITLE_HEIGHT + ROW_HEIGHT / 2.0;
        for (Row row : rows) {
            String role = row.contender().role().name();
            Samples samples = row.samples();
            text(AXIS_LEFT - 10, y + 4, "end", "", row.contender().title());
            line(role, x.applyAsDouble(samples.min()), y, x.applyAsDouble(samples.max()), y);
            add("<circle class='%s' cx='%.1f' cy='%.1f' r='4'/>", role, x.applyAsDouble(samples.median()), y);
            text(PANEL_WIDTH - 16, y + 4, "end", "", Samples.format(samples.median()) + row.mark());
            y += ROW_HEIGHT;
        }
    }

    private record Row(Contender contender, Samples samples, String mark) {}

    private List<Row> measured(Measure measure) {
        return results.outcomes().stream()
                .flatMap(outcome -> Optional.ofNullable(outcome.figures.get(measure)).stream()
                        .map(samples -> new Row(outcome.contender, samples, outcome.mark(measure))))
                .toList();
    }

    private static String tickLabel(int power) {
        if (power >= 6) {
            return Samples.format(Math.pow(10, power - 6)) + "M";
        }
        return power >= 3 ? Samples.format(Math.pow(10, power - 3)) + "k" : Samples.format(Math.pow(10, power));
    }

    private void line(String style, double x1, double y1, double x2, double y2) {
        add("<line class='%s' x1='%.1f' y1='%.1f' x2='%.1f' y2='%.1f'/>", style, x1, y1, x2, y2);
    }

    private void text(double x, double y, String anchor, String style, String words) {
        String escaped = words.replace("&", "&amp;").replace("<", "&lt;");
        add("<text class='%s' x='%.1f' y='%.1f' text-anchor='%s'>%s</text>", style, x, y, anchor, escaped);
    }

    @FormatMethod
    private void add(String format, Object... values) {
        svg.append(String.format(Locale.ROOT, format, values)).append('\n');
    }
}
