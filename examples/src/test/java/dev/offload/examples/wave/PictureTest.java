package dev.offload.examples.wave;

import static org.assertj.core.api.Assertions.assertThat;

import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Path;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PictureTest {
    @Test
    void aReflectorIsWhiteOnGreyBelowTheEarth(@TempDir Path folder) throws IOException {
        Grid earth = VelocityModel.faultedLayers();
        Path file = folder.resolve("wave.png");

        Picture.write(earth, earth.derive((x, z) -> z == earth.depth() / 2 ? 1 : 0), file);

        BufferedImage picture = ImageIO.read(file.toFile());
        int bottom = picture.getHeight() - 1;
        assertThat(picture.getRGB(0, bottom * 3 / 4 + 3)).isEqualTo(0xffffffff);
        assertThat(picture.getRGB(0, bottom)).isEqualTo(0xff808080);
        assertThat(picture.getRGB(0, 0)).isNotEqualTo(picture.getRGB(0, bottom / 3));
    }
}
