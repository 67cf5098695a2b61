package dev.offload.internal.devices;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offload.device.KernelSource;
import dev.offload.device.Range;
import dev.offload.internal.devices.backend.Grid;
import dev.offload.internal.kernel.Format;
import dev.offload.internal.kernel.Variant;
import dev.offload.internal.kernel.Variants;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The public value types, which need no device. */
class ValuesTest {
    @Test
    void sourcesAreEqualByCodeAndCannotBeChanged() {
        byte[] cubin = {1, 2};
        KernelSource source = KernelSource.cubin(cubin).or(KernelSource.ptx("\uFEFFa"));
        cubin[0] = 9;
        Variants.in(source).get(0).code()[1] = 9;

        KernelSource same = KernelSource.cubin(new byte[] {1, 2}).or(KernelSource.ptx("a"));
        assertThat(source).isEqualTo(same).hasSameHashCodeAs(same);
        assertThat(KernelSource.cuda("a")).isNotEqualTo(KernelSource.openCl("a"));
    }

    @Test
    void resourcesGoByTheirEndings() {
        assertThat(Variants.in(KernelSource.resource(getClass(), "fake.ptx", "contract.cl")))
                .extracting(Variant::format)
                .containsExactly(Format.PTX, Format.OPENCL);
        assertThatThrownBy(() -> KernelSource.resource(getClass(), "fake-libcuda.c"))
                .hasMessageContaining("must end in");
        assertThatThrownBy(() -> KernelSource.resource(getClass(), "absent.CU"))
                .hasMessageContaining("no resource absent.CU");
        assertThatThrownBy(() -> KernelSource.resource(getClass())).hasMessageContaining("at least one");
    }

    @Test
    void rangesRefuseNonsense() {
        assertThatThrownBy(() -> Range.of(3, -1)).hasMessage("a range cannot have 3 x -1 items");
        assertThatThrownBy(() -> Range.of(3, 4).inGroupsOf(2)).hasMessageContaining("for each dimension");
        assertThatThrownBy(() -> Range.of(3).inGroupsOf(0)).hasMessageContaining("positive");
    }

    @Test
    void defaultGroupsShrinkToTheKernelsLimitAndCountsDoNotOverflow() {
        Grid small = new Grid(Range.of(100, 100), "k", 48, null);

        assertThat(List.of(small.groupSize(0), small.groupSize(1), small.groups(1)))
                .containsExactly(16, 2, 50);
        assertThat(new Grid(Range.of(Integer.MAX_VALUE), "k", 1024, null).groups(0))
                .isEqualTo(1 << 23);
    }
}
