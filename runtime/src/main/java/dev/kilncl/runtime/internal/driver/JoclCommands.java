package dev.kilncl.runtime.internal.driver;

import dev.kilncl.runtime.KilnException;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.jocl.CL;
import org.jocl.CLException;
import org.jocl.Pointer;
import org.jocl.cl_command_queue;
import org.jocl.cl_event;
import org.jocl.cl_kernel;
import org.jocl.cl_mem;
import org.jspecify.annotations.Nullable;

/** The half of the real driver that works on queues. */
abstract class JoclCommands implements Commands {
  @Override
  public @Nullable Handle launch(
      Handle queue, Handle kernel, long[] global, long[] local, boolean event) {
    cl_event peer = event ? new cl_event() : null;
    try {
      return enqueued(
          "clEnqueueNDRangeKernel",
          CL.clEnqueueNDRangeKernel(
              queue(queue),
              (cl_kernel) kernel.peer,
              global.length,
              null,
              global,
              local,
              0,
              null,
              peer),
          peer);
    } catch (CLException e) {
      throw Status.failure("clEnqueueNDRangeKernel", e);
    }
  }

  @Override
  public @Nullable Handle fill(
      Handle queue, Handle buffer, long offset, long bytes, long bits, int width, boolean event) {
    cl_event peer = event ? new cl_event() : null;
    Pointer pattern = queue.argument().set(width, bits);
    try {
      return enqueued(
          "clEnqueueFillBuffer",
          CL.clEnqueueFillBuffer(
              queue(queue), memory(buffer), pattern, width, offset, bytes, 0, null, peer),
          peer);
    } catch (CLException e) {
      throw Status.failure("clEnqueueFillBuffer", e);
    }
  }

  @Override
  public @Nullable Handle copy(
      Handle queue, Handle source, long from, Handle target, long to, long bytes, boolean event) {
    cl_event peer = event ? new cl_event() : null;
    try {
      return enqueued(
          "clEnqueueCopyBuffer",
          CL.clEnqueueCopyBuffer(
              queue(queue), memory(source), memory(target), from, to, bytes, 0, null, peer),
          peer);
    } catch (CLException e) {
      throw Status.failure("clEnqueueCopyBuffer", e);
    }
  }

  @Override
  public @Nullable Handle write(
      Handle queue, Handle buffer, long offset, int bytes, ByteBuffer source, boolean event) {
    cl_event peer = event ? new cl_event() : null;
    return enqueued(
        "clEnqueueWriteBuffer",
        JoclNatives.write(queue(queue), memory(buffer), offset, bytes, host(source, bytes), peer),
        peer);
  }

  @Override
  public @Nullable Handle read(
      Handle queue, Handle buffer, long offset, int bytes, ByteBuffer target, boolean event) {
    cl_event peer = event ? new cl_event() : null;
    return enqueued(
        "clEnqueueReadBuffer",
        JoclNatives.read(queue(queue), memory(buffer), offset, bytes, host(target, bytes), peer),
        peer);
  }

  @Override
  public ByteBuffer map(Handle queue, Handle buffer, long bytes) {
    int[] status = new int[1];
    ByteBuffer mapping = JoclNatives.map(queue(queue), memory(buffer), bytes, status);
    Status.check("clEnqueueMapBuffer", status[0]);
    return mapping;
  }

  @Override
  public void unmap(Handle queue, Handle buffer, ByteBuffer mapping) {
    Status.check(
        "clEnqueueUnmapMemObject", JoclNatives.unmap(queue(queue), memory(buffer), mapping));
  }

  /** On NVIDIA's driver a barrier ends as soon as {@code clFinish} returns, and a marker later. */
  @Override
  public Handle fence(Handle queue) {
    cl_event peer = new cl_event();
    try {
      Status.check(
          "clEnqueueBarrierWithWaitList",
          CL.clEnqueueBarrierWithWaitList(queue(queue), 0, null, peer));
      return new Handle(peer);
    } catch (CLException e) {
      throw Status.failure("clEnqueueBarrierWithWaitList", e);
    }
  }

  @Override
  public void barrier(Handle queue, Handle event) {
    cl_event[] events = {(cl_event) event.peer};
    try {
      Status.check(
          "clEnqueueBarrierWithWaitList",
          CL.clEnqueueBarrierWithWaitList(queue(queue), 1, events, null));
    } catch (CLException e) {
      throw Status.failure("clEnqueueBarrierWithWaitList", e);
    }
  }

  @Override
  public void flush(Handle queue) {
    try {
      Status.check("clFlush", CL.clFlush(queue(queue)));
    } catch (CLException e) {
      throw Status.failure("clFlush", e);
    }
  }

  @Override
  public int status(Handle queue, Handle event) {
    Cell answer = queue.answer();
    try {
      Status.check(
          "clGetEventInfo",
          CL.clGetEventInfo(
              (cl_event) event.peer,
              CL.CL_EVENT_COMMAND_EXECUTION_STATUS,
              Integer.BYTES,
              answer.pointer,
              null));
      return answer.getInt();
    } catch (CLException e) {
      throw Status.failure("clGetEventInfo", e);
    }
  }

  @Override
  public void synchronize(Handle event) {
    try {
      Status.check(
          "clWaitForEvents", CL.clWaitForEvents(1, new cl_event[] {(cl_event) event.peer}));
    } catch (CLException e) {
      throw Status.failure("clWaitForEvents", e);
    }
  }

  @Override
  public @Nullable Times times(Handle event) {
    try {
      return new Times(
          time(event, CL.CL_PROFILING_COMMAND_QUEUED),
          time(event, CL.CL_PROFILING_COMMAND_START),
          time(event, CL.CL_PROFILING_COMMAND_END));
    } catch (CLException | KilnException e) {
      return null;
    }
  }

  private static long time(Handle event, int moment) {
    long[] nanos = new long[1];
    Status.check(
        "clGetEventProfilingInfo",
        CL.clGetEventProfilingInfo(
            (cl_event) event.peer, moment, Long.BYTES, Pointer.to(nanos), null));
    return nanos[0];
  }

  @Override
  public void finish(Handle queue) {
    try {
      Status.check("clFinish", CL.clFinish(queue(queue)));
    } catch (CLException e) {
      throw Status.failure("clFinish", e);
    }
  }

  static cl_mem memory(Handle buffer) {
    return (cl_mem) buffer.peer;
  }

  private static cl_command_queue queue(Handle queue) {
    return (cl_command_queue) queue.peer;
  }

  private static @Nullable Handle enqueued(String call, int status, @Nullable cl_event event) {
    Status.check(call, status);
    return event == null ? null : new Handle(event);
  }

  /** JOCL never checks a byte count against the memory that it is given. */
  private static Pointer host(ByteBuffer buffer, int bytes) {
    Objects.checkFromIndexSize(0, bytes, buffer.capacity());
    return Pointer.to(buffer);
  }
}
