package dev.offload.internal.runtime.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.internal.common.fault.FaultPoint;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The compiler sees that each signal is handled, but not that its frame is read as it was written. */
class SignalsTest {
    private final List<String> received = new ArrayList<>();

    @Test
    void everySignalToARankArrivesAsItWasSent() throws ReflectiveOperationException {
        SignalsToRank receiver = recorder(SignalsToRank.class);
        checkEveryMethod(SignalsToRank.class, new SignalsToRankCodec(frame -> {
            SignalsToRankCodec.decode(frame, receiver);
            assertThat(frame.position()).isEqualTo(SignalsToRankCodec.FRAME_BYTES);
        }));
    }

    @Test
    void everySignalToTheHostArrivesAsItWasSent() throws ReflectiveOperationException {
        SignalsToHost receiver = recorder(SignalsToHost.class);
        checkEveryMethod(SignalsToHost.class, new SignalsToHostCodec(frame -> {
            SignalsToHostCodec.decode(frame, receiver);
            assertThat(frame.position()).isEqualTo(SignalsToHostCodec.FRAME_BYTES);
        }));
    }

    private <T> void checkEveryMethod(Class<T> signals, T sender) throws ReflectiveOperationException {
        List<String> sent = new ArrayList<>();
        for (Method method : signals.getMethods()) {
            Class<?>[] types = method.getParameterTypes();
            Object[] arguments = IntStream.range(0, types.length)
                    .mapToObj(i -> sample(types[i], i))
                    .toArray();
            method.invoke(sender, arguments);
            sent.add(describe(method, arguments));
        }
        assertThat(received).isNotEmpty().isEqualTo(sent);
    }

    private static Object sample(Class<?> type, int position) {
        return Map.of(
                        long.class,
                        Long.MAX_VALUE - position,
                        int.class,
                        -2,
                        boolean.class,
                        true,
                        FaultPoint.class,
                        FaultPoint.DURING_TASK)
                .get(type);
    }

    private <T> T recorder(Class<T> signals) {
        return signals.cast(Proxy.newProxyInstance(
                signals.getClassLoader(), new Class<?>[] {signals}, (proxy, method, arguments) -> {
                    received.add(describe(method, arguments == null ? new Object[0] : arguments));
                    return null;
                }));
    }

    private static String describe(Method method, Object[] arguments) {
        return method.getName() + Arrays.toString(arguments);
    }
}
