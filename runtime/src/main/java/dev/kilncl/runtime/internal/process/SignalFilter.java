package dev.kilncl.runtime.internal.process;

import com.sun.jna.Function;
import com.sun.jna.Memory;
import com.sun.jna.Platform;
import org.jspecify.annotations.Nullable;

/**
 * A seccomp filter under which setting a signal's handler succeeds, and does nothing. It binds one
 * thread for the rest of its life, and the threads and processes that this one starts.
 */
public final class SignalFilter {
  /** The numbers by which Linux knows a processor, and its system calls there. */
  private record Abi(int architecture, int sigaction, long seccomp) {
    static @Nullable Abi ofThisProcess() {
      return switch (Platform.isLinux() ? Platform.ARCH : "") {
        case "x86-64" -> new Abi(0xc000003e, 13, 317);
        case "aarch64" -> new Abi(0xc00000b7, 134, 277);
        default -> null;
      };
    }
  }

  // From linux/prctl.h and linux/seccomp.h.
  private static final int PR_GET_SECCOMP = 21;
  private static final int PR_SET_SECCOMP = 22;
  private static final int PR_SET_NO_NEW_PRIVS = 38;
  private static final long MODE_FILTER = 2;
  private static final long SET_MODE_FILTER = 1;
  private static final long FLAG_SPEC_ALLOW = 4;
  private static final int ALLOW = 0x7fff0000;
  private static final int RETURN_ZERO = 0x00050000;

  // Classic BPF's instructions, and the places in struct seccomp_data.
  private static final int LOAD = 0x20;
  private static final int IF_EQUAL = 0x15;
  private static final int IF_AT_LEAST = 0x35;
  private static final int RETURN = 0x06;
  private static final int CALL = 0;
  private static final int ARCHITECTURE = 4;
  private static final int SIGNAL = 16;
  private static final int NEW_ACTION = 24;

  /** The C library needs some of the signals from here on for its threads. */
  private static final int FIRST_REAL_TIME_SIGNAL = 32;

  private static final long HEADER_BYTES = 16;

  private final Abi abi;
  private final Function prctl;
  private final Function syscall;

  /** A struct sock_fprog, and then its instructions. */
  private final Memory program;

  private SignalFilter(Abi abi, Function prctl, Function syscall) {
    this.abi = abi;
    this.prctl = prctl;
    this.syscall = syscall;
    long[] code = {
      instruction(LOAD, ARCHITECTURE, 0, 0),
      instruction(IF_EQUAL, abi.architecture, 0, 9),
      instruction(LOAD, CALL, 0, 0),
      instruction(IF_EQUAL, abi.sigaction, 0, 7),
      instruction(LOAD, SIGNAL, 0, 0),
      instruction(IF_AT_LEAST, FIRST_REAL_TIME_SIGNAL, 5, 0),
      instruction(LOAD, NEW_ACTION, 0, 0),
      instruction(IF_EQUAL, 0, 0, 2),
      instruction(LOAD, NEW_ACTION + Integer.BYTES, 0, 0),
      instruction(IF_EQUAL, 0, 1, 0),
      instruction(RETURN, RETURN_ZERO, 0, 0),
      instruction(RETURN, ALLOW, 0, 0),
    };
    program = new Memory(HEADER_BYTES + (long) code.length * Long.BYTES);
    program.setLong(0, code.length);
    program.setPointer(Long.BYTES, program.share(HEADER_BYTES));
    program.write(HEADER_BYTES, code, 0, code.length);
  }

  /** Returns null unless this is Linux, on x86-64 or arm64. */
  public static @Nullable SignalFilter create() {
    Abi abi = Abi.ofThisProcess();
    Function prctl = Symbols.find("prctl");
    Function syscall = Symbols.find("syscall");
    return abi == null || prctl == null || syscall == null
        ? null
        : new SignalFilter(abi, prctl, syscall);
  }

  /**
   * Puts the calling thread under the filter, and returns false if the system refuses. Linux wants
   * the thread to forgo what set-user-id programs would gain it, unless it is privileged.
   */
  public boolean install() {
    return load() || (prctl(PR_SET_NO_NEW_PRIVS, 1L, null) == 0 && load());
  }

  /**
   * Only the newer call keeps Linux before 5.16 from slowing the thread's speculative stores. But
   * where the process has a filter already, as systemd's services may, that call can be fatal.
   */
  private boolean load() {
    Object[] arguments = {abi.seccomp, SET_MODE_FILTER, FLAG_SPEC_ALLOW, program};
    return (prctl(PR_GET_SECCOMP, 0L, null) == 0 && syscall.invokeLong(arguments) == 0)
        || prctl(PR_SET_SECCOMP, MODE_FILTER, program) == 0;
  }

  private int prctl(int option, long value, @Nullable Memory address) {
    return prctl.invokeInt(new Object[] {option, value, address, 0L, 0L});
  }

  /** A condition skips so many instructions if it holds, or else so many. */
  private static long instruction(int code, int operand, int ifTrue, int ifFalse) {
    return code | (long) ifTrue << 16 | (long) ifFalse << 24 | (long) operand << 32;
  }
}
