package dev.kilncl.runtime;

import static com.google.common.truth.Truth.assertThat;
import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.kilncl.runtime.internal.driver.ArgumentLimit;
import dev.kilncl.runtime.internal.driver.DeviceInfo;
import dev.kilncl.runtime.internal.driver.Driver;
import dev.kilncl.runtime.internal.driver.Fence;
import dev.kilncl.runtime.internal.driver.GroupSupport;
import dev.kilncl.runtime.launch.JvmWork;
import dev.kilncl.runtime.launch.KernelClass;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What kernels get on devices that this machine lacks, whose descriptions wrap its own driver. */
class DemandsTest {
  private final List<String> builds = Collections.synchronizedList(new ArrayList<>());

  @Test
  void aFenceIsRefusedWhereItHasOnlyAGroupsScope() {
    Device device = gpu(Fence.NONE, ArgumentLimit.NONE);

    assertThat(device.supportsFence()).isFalse();
    assertThat(refusal(device, new Empty(" fence", List.of())))
        .matches(".*k needs a fence between groups, which Other lacks. Use a barrier .*");
    new Empty("", List.of()).launch(device);
  }

  @Test
  void onlyAKernelWithAFenceIsBuiltInALaterLanguage() {
    new Empty(" fence", List.of()).launch(gpu(Fence.OPENCL_2, ArgumentLimit.NONE));
    new Empty(" fence", List.of()).launch(gpu(Fence.OPENCL_3, ArgumentLimit.NONE));
    new Empty(" fence", List.of()).launch(gpu(Fence.OF_DRIVER, ArgumentLimit.NONE));
    new Empty("", List.of()).launch(gpu(Fence.OPENCL_3, ArgumentLimit.NONE));

    assertThat(builds.stream().map(options -> options.split(" ", -1)[0]))
        .containsExactly("-cl-std=CL2.0", "-cl-std=CL3.0", "-cl-std=CL1.2", "-cl-std=CL1.2")
        .inOrder();
  }

  @Test
  void theNumberOfArgumentsIncludesTheEntrysOwn() {
    Device device = gpu(Fence.NONE, ArgumentLimit.LEAST);

    assertThat(refusal(device, new Empty("", Collections.nCopies(127, (byte) 1))))
        .endsWith(
            "k needs 129 arguments, but Other allows 128."
                + " Pass scalars and records in arrays, or choose another device.");
    new Empty("", Collections.nCopies(126, (byte) 1)).launch(device);
  }

  @Test
  void theSizeOfArgumentsIncludesTheirPadding() {
    Device device = gpu(Fence.NONE, new ArgumentLimit(128, 32));

    assertThat(refusal(device, new Empty("", List.of((byte) 1, 2L, (byte) 3, 4L))))
        .contains("k needs 40 bytes of arguments, but Other allows 32.");
    new Empty("", List.of((byte) 1, (byte) 3, 2L, 4L)).launch(device);
  }

  /** The self-test has a reduction, and group kernels with barriers and collective operations. */
  @Test
  void applesCpuRunsGroupsWithOneWorkItem() {
    DeviceInfo apple =
        describe("Apple", DeviceInfo.Kind.CPU, List.of(1, 1, 1), Fence.NONE, ArgumentLimit.NONE);

    new SelfTest().run(wrap(apple, 1));

    assertThat(builds.stream().filter(options -> options.contains("-DKILN_TURNS"))).hasSize(2);
  }

  private String refusal(Device device, Empty kernel) {
    String message = TestDevices.message(KilnException.class, () -> kernel.launch(device));
    assertThat(builds).isEmpty();
    return message;
  }

  private Device gpu(Fence fence, ArgumentLimit arguments) {
    return wrap(describe("Other", DeviceInfo.Kind.GPU, List.of(64, 64, 64), fence, arguments), 64);
  }

  private static DeviceInfo describe(
      String name, DeviceInfo.Kind kind, List<Integer> items, Fence fence, ArgumentLimit limit) {
    DeviceInfo real = TestDevices.driver().info();
    return new DeviceInfo(
        name,
        name,
        real.version(),
        kind,
        /* discrete= */ false,
        real.computeUnits(),
        real.memoryBytes(),
        real.maxAllocationBytes(),
        real.maxGroupSize(),
        items,
        real.doubles(),
        real.subnormals(),
        real.exactDivideSqrt(),
        new GroupSupport(32 << 10, false, 0, false, fence),
        limit);
  }

  /** Notes the options of each build, and builds as the real driver needs. */
  private Device wrap(DeviceInfo info, int groupLimit) {
    Driver real = TestDevices.driver();
    String own = real.info().isRusticl() ? " -DKILN_RUSTICL" : "";
    return new Device(
        (Driver)
            Proxy.newProxyInstance(
                Driver.class.getClassLoader(),
                new Class<?>[] {Driver.class},
                (proxy, method, arguments) ->
                    switch (method.getName()) {
                      case "info" -> info;
                      case "groupLimit" -> groupLimit;
                      case "build" -> {
                        String options = (String) arguments[2];
                        builds.add(options);
                        arguments[2] = options.replaceFirst("CL[23]\\.0", "CL1.2") + own;
                        yield method.invoke(real, arguments);
                      }
                      default -> method.invoke(real, arguments);
                    }));
  }

  /** A kernel that takes bytes and longs, and does nothing. */
  private static final class Empty extends KernelClass {
    private final String needs;
    private final List<? extends Number> scalars;

    Empty(String needs, List<? extends Number> scalars) {
      super(DemandsTest.class.getName(), "Empty", "k()");
      this.needs = needs;
      this.scalars = scalars;
    }

    void launch(Device device) {
      List<Object> arguments = new ArrayList<>(List.of(1));
      arguments.addAll(scalars);
      try (DeviceContext context = DeviceContext.open(device)) {
        on(context).run(0, arguments.toArray());
      }
    }

    @Override
    protected InputStream open(String name) {
      StringBuilder source = new StringBuilder("kernel void k(int first, uint count");
      StringBuilder parameters = new StringBuilder();
      StringBuilder version = new StringBuilder("version k 0 1 safe first:0 count:0");
      for (int p = 1; p <= scalars.size(); p++) {
        boolean isLong = scalars.get(p - 1) instanceof Long;
        source.append(isLong ? ", long p" : ", char p").append(p);
        parameters.append(isLong ? "scalar long p" : "scalar byte p").append(p).append('\n');
        version.append(" scalar:").append(p);
      }
      String descriptor =
          "kiln-descriptor 1\nprogram 0%s\nkernel k() 0 K.java 1\nindex int i\n%saxes 0\nterm const 1\n%s\n"
              .formatted(needs, parameters, version);
      String text = name.endsWith(".cl") ? source + ") {}" : descriptor;
      return new ByteArrayInputStream(text.getBytes(US_ASCII));
    }

    @Override
    protected MethodHandles.Lookup lookup() {
      return MethodHandles.lookup();
    }

    @Override
    protected void runOnJvm(int kernel, JvmWork work) {
      throw new AssertionError("These kernels run on OpenCL devices");
    }
  }
}
