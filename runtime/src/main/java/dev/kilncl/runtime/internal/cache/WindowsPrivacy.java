package dev.kilncl.runtime.internal.cache;

import com.sun.jna.Function;
import com.sun.jna.Memory;
import com.sun.jna.Native;
import com.sun.jna.Pointer;
import com.sun.jna.WString;
import com.sun.jna.ptr.IntByReference;
import com.sun.jna.ptr.PointerByReference;
import java.io.IOException;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import org.jspecify.annotations.Nullable;

/**
 * Privacy by a file's access control list. Java's own view of that names accounts in the system's
 * language, and cannot keep a new folder from inheriting its parent's list.
 */
final class WindowsPrivacy implements Privacy {
  private static final int OWNER_AND_LIST = 0x1 | 0x4;
  private static final int LARGEST_DESCRIPTOR = 1 << 17;
  private static final long PROCESS_TOKEN = -4;
  private static final int TOKEN_USER = 1;
  private static final int LARGEST_SID = 68;
  private static final int SDDL_REVISION = 1;

  @Override
  public @Nullable String exposure(Path real) throws IOException {
    return descriptor(real).exposure(real.toString(), user());
  }

  @Override
  public @Nullable String exposureAsParent(Path real) throws IOException {
    return descriptor(real).exposureAsParent(real.toString(), user(), real.getParent() == null);
  }

  @Override
  public void createFolders(Path folder) throws IOException {
    Path parent = folder.getParent();
    if (parent != null && !Files.exists(parent)) {
      createFolders(parent);
    }
    // Inherits nothing, and hands down all rights for this user, the system and its administrators.
    WString list = new WString("D:P(A;OICI;FA;;;" + user() + ")(A;OICI;FA;;;SY)(A;OICI;FA;;;BA)");
    PointerByReference made = new PointerByReference();
    call(
        "advapi32",
        "ConvertStringSecurityDescriptorToSecurityDescriptorW",
        list,
        SDDL_REVISION,
        made,
        null);
    // A SECURITY_ATTRIBUTES: its size, the descriptor and a flag, each in a pointer's room.
    try (Memory attributes = new Memory(3L * Native.POINTER_SIZE)) {
      attributes.clear();
      attributes.setInt(0, (int) attributes.size());
      attributes.setPointer(Native.POINTER_SIZE, made.getValue());
      call("kernel32", "CreateDirectoryW", nameOf(folder), attributes);
    } catch (IOException e) {
      // Another process may have been first.
      if (!Files.isDirectory(folder)) {
        throw e;
      }
    } finally {
      Function.getFunction("kernel32", "LocalFree").invokePointer(new Object[] {made.getValue()});
    }
  }

  @Override
  public FileAttribute<?>[] fileAttributes() {
    return new FileAttribute<?>[0];
  }

  private static SecurityDescriptor descriptor(Path real) throws IOException {
    byte[] bytes = new byte[LARGEST_DESCRIPTOR];
    call(
        "advapi32",
        "GetFileSecurityW",
        nameOf(real),
        OWNER_AND_LIST,
        bytes,
        bytes.length,
        new IntByReference());
    return SecurityDescriptor.parse(bytes);
  }

  /** A TOKEN_USER points to the SID, which follows it. */
  private static String user() throws IOException {
    try (Memory answer = new Memory(2L * Native.POINTER_SIZE + LARGEST_SID)) {
      call(
          "advapi32",
          "GetTokenInformation",
          new Pointer(PROCESS_TOKEN),
          TOKEN_USER,
          answer,
          (int) answer.size(),
          new IntByReference());
      return SecurityDescriptor.sid(
          answer.getPointer(0).getByteBuffer(0, LARGEST_SID).order(ByteOrder.LITTLE_ENDIAN), 0);
    }
  }

  /** The prefix lifts the limit of 260 characters. */
  private static WString nameOf(Path path) {
    String name = path.normalize().toString();
    return new WString(
        name.startsWith("\\\\") ? "\\\\?\\UNC" + name.substring(1) : "\\\\?\\" + name);
  }

  private static void call(String library, String function, @Nullable Object... arguments)
      throws IOException {
    if (Function.getFunction(library, function).invokeInt(arguments) == 0) {
      throw new IOException(function + " failed with Windows error " + Native.getLastError());
    }
  }
}
