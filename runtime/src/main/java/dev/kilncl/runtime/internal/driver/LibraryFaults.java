package dev.kilncl.runtime.internal.driver;

import com.sun.jna.Native;
import java.io.File;
import java.util.List;
import org.jocl.CL;
import org.jspecify.annotations.Nullable;

/** Says why JNA or JOCL did not load, and what cures it. */
final class LibraryFaults {
  /** How the JDK and the dynamic linker say that a file could not be written, or not executed. */
  private static final List<String> FOLDER_SYMPTOMS =
      List.of("java.io.IOException", "Failed to create temporary file", "failed to map segment");

  private LibraryFaults() {}

  static String noJna(Throwable cause) {
    if (Causes.mention(cause, "incompatible JNA native library")) {
      return "JNA found the native library of another release of JNA. Set -Djna.nosys=true, and unset jna.boot.library.path.";
    }
    String folder = System.getProperty("jna.tmpdir");
    return noLibrary("JNA", "net.java.dev.jna:jna", "jna.tmpdir", folder, cause);
  }

  static String noJocl(Throwable cause) {
    String folder = System.getProperty("java.io.tmpdir");
    return noLibrary("JOCL", "org.jocl:jocl", "java.io.tmpdir", folder, cause);
  }

  /** The folder is null where the library chooses its own. */
  private static String noLibrary(
      String library, String artifact, String property, @Nullable String folder, Throwable cause) {
    if (cause instanceof NoClassDefFoundError
        && cause.getCause() instanceof ClassNotFoundException) {
      return library + " is not on the class path. Add the dependency " + artifact + ".";
    } else if (Causes.mention(cause, IllegalCallerException.class.getName())) {
      return "This JVM denies native access to "
          + library
          + ". Start it with --enable-native-access="
          + nativeModules()
          + ".";
    } else if (!isSupportedSystem()) {
      return unsupportedSystem();
    }
    String cure = "Set -D" + property + " to a folder that allows writing and executing.";
    String defect = folder == null ? null : FolderProbe.defectOf(new File(folder));
    if (defect != null) {
      return library
          + " unpacks its native library to the temporary folder "
          + folder
          + ", which "
          + defect
          + ". "
          + cure;
    }
    String failure = library + "'s native library did not load (" + Causes.summary(cause) + "). ";
    if (folder == null && FOLDER_SYMPTOMS.stream().anyMatch(it -> Causes.mention(cause, it))) {
      return failure + "Its temporary folder is full, read-only or mounted noexec. " + cure;
    }
    return failure
        + "See that the native libraries of "
        + artifact
        + " are on the class path, and that the system has any library named here.";
  }

  /** Naming a class does not initialise it. */
  private static String nativeModules() {
    try {
      String jocl = nameOf(CL.class.getModule());
      String jna = nameOf(Native.class.getModule());
      return jocl.equals(jna) ? jocl : jocl + "," + jna;
    } catch (NoClassDefFoundError e) {
      return nameOf(Native.class.getModule());
    }
  }

  private static String nameOf(Module module) {
    return module.isNamed() ? module.getName() : "ALL-UNNAMED";
  }

  /** Whether JOCL's jar has a native library for this system. */
  static boolean isSupportedSystem() {
    boolean x64 = List.of("amd64", "x86_64").contains(processor());
    boolean arm64 = List.of("aarch64", "arm64").contains(processor());
    if (system().startsWith("Windows")) {
      return x64;
    }
    return (system().startsWith("Linux") || system().startsWith("Mac OS")) && (x64 || arm64);
  }

  static String unsupportedSystem() {
    return "JOCL has no native library for "
        + system()
        + " on "
        + processor()
        + ". Use a JVM for Linux or macOS on x86-64 or arm64, or for Windows on x86-64; or build JOCL's library and put it on java.library.path.";
  }

  static String system() {
    return System.getProperty("os.name", "");
  }

  private static String processor() {
    return System.getProperty("os.arch", "");
  }
}
