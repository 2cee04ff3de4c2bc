package dev.kilncl.runtime.internal.process;

import dev.kilncl.runtime.internal.Daemons;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Loads and verifies the classes that a first launch needs, on a spare core, while another thread
 * starts the drivers. It initialises only classes of the JDK, so it changes nothing but the time.
 */
public final class Preloader implements Runnable {
  /** In the order of need: a package, and then classes in it. Their nested classes come along. */
  private static final String CLASSES =
      """
      com.sun.jna. Platform Pointer Memory Structure CallbackReference Function
      VarArgsChecker NativeString
      dev.kilncl.runtime.internal.process. GuardedCall SignalFilter SignalWatcher SignalHandlers
      org.jocl. CL LibTracker LibUtils LibInitializer Pointer Sizeof cl_platform_id cl_context
      cl_command_queue cl_mem cl_program cl_kernel cl_event cl_context_properties cl_sampler
      cl_image_format cl_image_desc cl_buffer_region cl_queue_properties cl_pipe_properties
      cl_sampler_properties cl_device_partition_property
      dev.kilncl.runtime.internal.driver. Platforms Status Query DeviceQuery JoclDriver References
      Handle JoclNatives Cell Traits
      dev.kilncl.runtime.internal.opencl. OpenClBackend
      dev.kilncl.runtime.internal.opencl.queue. Resources Queues CommandQueue Fences OtherContexts
      dev.kilncl.runtime.internal.opencl.context. OpenClContext Copies Sharing BufferStorage
      dev.kilncl.runtime.internal.opencl.transfer. Transfers StagingPool StagingBuffer TransferRange
      dev.kilncl.runtime.internal.opencl.fault. LaunchLog FaultSlots AtExit
      dev.kilncl.runtime.internal.opencl.buffer. BufferPool DeviceBuffer
      dev.kilncl.runtime.internal.opencl.program. ProgramCache BuildOptions EntryPoint KernelObject
      Arguments
      dev.kilncl.runtime.internal.memory. Arena Ownership Leaks Span
      dev.kilncl.runtime.internal.fault. FaultLedger Marks FaultDecoder
      dev.kilncl.runtime. ContextCore DeviceArray DeviceQueue
      dev.kilncl.runtime.launch. KernelClass Launchpad LinkedKernel Binder
      dev.kilncl.runtime.internal.element. Access ElementType RecordType
      dev.kilncl.runtime.internal.descriptor. UserClasses DescriptorParser KernelParser Line
      TypeTable ProgramSpec Site Parameter Version KernelSpec Descriptor CopiedCode
      dev.kilncl.runtime.internal.term. Term Terms Access Dependences RaceSearch
      dev.kilncl.runtime.internal.backend. Gate CompiledKernel Call HostArray JavaArrayRules Demands
      GroupForm Signature Shape Uses RangeLocks
      dev.kilncl.runtime.internal.cache. DiskCache Settings Target Folder Privacy Key EntryFormat
      dev.kilncl.runtime.internal.opencl.plan. Planner LaunchPlan Builds Grids GroupShape Geometry
        Tuner DeviceModel Schedule Sizes Pacer
      dev.kilncl.runtime.internal.opencl.launch. OpenClKernel Launch ArgumentSetter Bindings
        JavaArrayCopies JavaArrayCopy
      """;

  private static final AtomicBoolean STARTED = new AtomicBoolean();

  private Preloader() {}

  public static void start() {
    if (Runtime.getRuntime().availableProcessors() > 1 && STARTED.compareAndSet(false, true)) {
      Daemons.newThread("kiln-preloader", new Preloader()).start();
    }
  }

  @Override
  @SuppressWarnings({"checkstyle:EmptyCatchBlock", "ReturnValueIgnored"})
  public void run() {
    try {
      // JNA and JOCL name their files by the JDK's secure generator, and JNA starts this class.
      UUID.randomUUID();
      Class.forName("java.lang.SecurityManager");
    } catch (ClassNotFoundException | RuntimeException | Error e) {
      // Whoever needs them meets the same failure, and reports it.
    }
    try {
      for (String name : names()) {
        for (Class<?> member : load(name).getNestMembers()) {
          // Reflection links a class, which verifies it.
          member.getDeclaredConstructors();
        }
      }
    } catch (ClassNotFoundException | RuntimeException | Error e) {
      // Likewise.
    }
  }

  static List<String> names() {
    List<String> names = new ArrayList<>();
    String prefix = "";
    for (String word : CLASSES.replace('\n', ' ').split(" ", -1)) {
      if (word.endsWith(".")) {
        prefix = word;
      } else if (!word.isEmpty()) {
        names.add(prefix.concat(word));
      }
    }
    return names;
  }

  static Class<?> load(String name) throws ClassNotFoundException {
    return Class.forName(name, false, Preloader.class.getClassLoader());
  }
}
