package dev.offload.internal.runtime.codec;

import static dev.offload.internal.runtime.codec.Samples.bytesOf;
import static dev.offload.internal.runtime.codec.Samples.copy;
import static dev.offload.internal.runtime.codec.Samples.newCodec;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.internal.runtime.codec.Samples.Pair;
import java.awt.image.BufferedImage;
import java.text.DecimalFormat;
import java.text.MessageFormat;
import java.text.NumberFormat;
import java.text.SimpleDateFormat;
import java.time.LocalDateTime;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.FormatStyle;
import java.util.DoubleSummaryStatistics;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.random.RandomGenerator;
import java.util.random.RandomGeneratorFactory;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class EverydayValuesTest {
    static Stream<String> generators() {
        return RandomGeneratorFactory.all()
                .map(RandomGeneratorFactory::name)
                .filter(name -> !name.equals("SecureRandom"));
    }

    @ParameterizedTest
    @MethodSource("generators")
    void aGeneratorGoesOnWhereItWas(String name) {
        RandomGenerator generator = RandomGeneratorFactory.of(name).create(7);
        generator.nextGaussian();
        assertThat(copy(generator).longs(5).toArray())
                .isEqualTo(generator.longs(5).toArray());
    }

    @Test
    void statisticsGoOnCounting() {
        DoubleSummaryStatistics doubles = copy(DoubleStream.of(1, 2).summaryStatistics());
        doubles.accept(6);
        assertThat(doubles)
                .hasToString(DoubleStream.of(1, 2, 6).summaryStatistics().toString());
        for (Object others :
                List.of(IntStream.of(1, 5).summaryStatistics(), LongStream.of(2).summaryStatistics())) {
            assertThat(copy(others)).hasToString(others.toString());
        }
    }

    @Test
    void formattersFormatAndParseAlike() {
        ZonedDateTime time = ZonedDateTime.parse("2020-10-25T12:30+01:00[Europe/Paris]");
        for (DateTimeFormatter formatter : List.of(
                DateTimeFormatter.ofPattern("EEEE d MMM yyyy HH:mm zzzz, 'week' w Q", Locale.FRANCE),
                DateTimeFormatter.ofLocalizedDateTime(FormatStyle.LONG).withLocale(Locale.UK),
                DateTimeFormatter.RFC_1123_DATE_TIME.withLocale(Locale.US))) {
            String text = formatter.format(time);
            LocalDateTime parsed = LocalDateTime.parse(text, formatter);
            assertThat(copy(formatter).format(time)).isEqualTo(text);
            assertThat(LocalDateTime.parse(text, copy(formatter))).isEqualTo(parsed);
        }
        for (Object format : List.of(
                new DecimalFormat("#,##0.00"),
                NumberFormat.getCurrencyInstance(Locale.JAPAN),
                new SimpleDateFormat("yyyy MMM", Locale.ITALY),
                new MessageFormat("{0,number} of {1}"),
                HexFormat.ofDelimiter(":"))) {
            assertThat(copy(format)).isEqualTo(format);
        }
    }

    static IntStream imageTypes() {
        return IntStream.rangeClosed(BufferedImage.TYPE_INT_RGB, BufferedImage.TYPE_BYTE_INDEXED);
    }

    @ParameterizedTest
    @MethodSource("imageTypes")
    void anImageKeepsItsTypeAndPixels(int type) {
        BufferedImage whole = new BufferedImage(16, 6, type);
        whole.setRGB(0, 0, 16, 6, new Random(type).ints(96).toArray(), 0, 16);
        for (BufferedImage image : List.of(whole, whole.getSubimage(8, 1, 5, 3))) {
            BufferedImage copy = copy(image);
            assertThat(copy.getType()).isEqualTo(type);
            assertThat(pixelsOf(copy)).isEqualTo(pixelsOf(image));
        }
    }

    @Test
    void aLongStringTravelsOnce() {
        String reference = "acgt".repeat(12_500);
        List<Pair<String, Integer>> reads =
                IntStream.range(0, 8000).mapToObj(i -> new Pair<>(reference, i)).toList();
        assertThat(newCodec().encode(reads).length()).isLessThan(200_000);
        List<Pair<String, Integer>> copy = copy(reads);
        assertThat(copy.get(7999).first())
                .isEqualTo(reference)
                .isSameAs(copy.get(0).first());
    }

    @Test
    void whetherEqualStringsAreOneObjectChangesNoByte() {
        for (String text : List.of("short", "long".repeat(100))) {
            String equal = String.valueOf(text.toCharArray());
            assertThat(bytesOf(newCodec().encode(List.of(text, equal))))
                    .isEqualTo(bytesOf(newCodec().encode(List.of(text, text))));
        }
    }

    private static int[] pixelsOf(BufferedImage image) {
        return image.getRGB(0, 0, image.getWidth(), image.getHeight(), null, 0, image.getWidth());
    }
}
