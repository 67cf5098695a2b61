package dev.offload.internal.runtime.codec.types;

import static java.util.Objects.requireNonNull;

import dev.offload.internal.runtime.codec.bytes.Failure;
import java.awt.color.ColorSpace;
import java.awt.image.BufferedImage;
import java.awt.image.ColorModel;
import java.awt.image.ComponentColorModel;
import java.awt.image.DirectColorModel;
import java.awt.image.IndexColorModel;
import java.awt.image.Raster;
import java.awt.image.SampleModel;
import java.awt.image.WritableRaster;
import java.util.Hashtable;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Takes a {@code BufferedImage} apart, whose own fields lead to native memory. A subimage becomes a whole one. */
public final class Images {
    /** An image's type rests on its having one of these very objects. */
    private static final List<Integer> STANDARD_SPACES = List.of(
            ColorSpace.CS_sRGB, ColorSpace.CS_GRAY, ColorSpace.CS_LINEAR_RGB, ColorSpace.CS_CIEXYZ, ColorSpace.CS_PYCC);

    private Images() {}

    public @SuppressWarnings("JdkObsolete") // The image's constructor takes nothing else.
    static Object[] partsOf(Object value) {
        BufferedImage image = (BufferedImage) value;
        Hashtable<String, Object> properties = new Hashtable<>();
        for (String name : Objects.requireNonNullElse(image.getPropertyNames(), new String[0])) {
            properties.put(name, image.getProperty(name));
        }
        return new Object[] {
            image.getSampleModel().createCompatibleSampleModel(image.getWidth(), image.getHeight()),
            image.getRaster().getDataElements(0, 0, image.getWidth(), image.getHeight(), null),
            properties,
            partsOfModel(image.getColorModel())
        };
    }

    public static Object build(@Nullable Object[] parts) {
        WritableRaster raster = Raster.createWritableRaster((SampleModel) parts[0], null);
        raster.setDataElements(0, 0, raster.getWidth(), raster.getHeight(), parts[1]);
        ColorModel model = buildModel((Object[]) requireNonNull(parts[3]));
        return new BufferedImage(model, raster, model.isAlphaPremultiplied(), (Hashtable<?, ?>) parts[2]);
    }

    private static Object[] partsOfModel(ColorModel model) {
        if (!Classes.isJdk(model.getClass())) {
            throw new Failure("its colour model is not one of the JDK's; " + Failure.CODEC_REMEDY);
        }
        Object space = STANDARD_SPACES.stream()
                .<Object>map(id -> id)
                .filter(id -> ColorSpace.getInstance((int) id).equals(model.getColorSpace()))
                .findFirst()
                .orElse(model.getColorSpace());
        String kind = "component";
        int[] numbers = model.getComponentSize();
        if (model instanceof IndexColorModel indexed) {
            kind = "indexed";
            numbers = new int[indexed.getMapSize()];
            indexed.getRGBs(numbers);
        } else if (model instanceof DirectColorModel direct) {
            kind = "direct";
            numbers =
                    new int[] {direct.getRedMask(), direct.getGreenMask(), direct.getBlueMask(), direct.getAlphaMask()};
        }
        return new Object[] {
            kind,
            numbers,
            space,
            model.getPixelSize(),
            model.getTransferType(),
            model.hasAlpha(),
            model.isAlphaPremultiplied(),
            model instanceof IndexColorModel indexed ? indexed.getTransparentPixel() : model.getTransparency()
        };
    }

    private static ColorModel buildModel(Object[] parts) {
        int[] numbers = (int[]) parts[1];
        ColorSpace space = parts[2] instanceof Integer id ? ColorSpace.getInstance(id) : (ColorSpace) parts[2];
        int bits = (int) parts[3];
        int transferType = (int) parts[4];
        boolean alpha = (boolean) parts[5];
        boolean premultiplied = (boolean) parts[6];
        int transparency = (int) parts[7];
        return switch ((String) parts[0]) {
            case "indexed" -> new IndexColorModel(bits, numbers.length, numbers, 0, alpha, transparency, transferType);
            case "direct" ->
                new DirectColorModel(
                        space, bits, numbers[0], numbers[1], numbers[2], numbers[3], premultiplied, transferType);
            default -> new ComponentColorModel(space, numbers, alpha, premultiplied, transparency, transferType);
        };
    }
}
