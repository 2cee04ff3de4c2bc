package dev.kilncl.processor.diagnostics;

import java.util.Locale;

/**
 * Every diagnostic, with its cure. A number keeps its meaning for good: 12, 13, 15, 18 and 24 are
 * retired.
 */
public enum Code {
  INTERNAL(0, "This is a fault in Kiln: please report it with this kernel's source."),
  NOT_STATIC(1, "Make it a static method with a body."),
  HIDDEN(2, "Its launcher must be able to name it: use a top-level or member class, not private."),
  INDICES(
      3,
      "Start the parameters with one to three '@Index int' or '@Index long', or with a WorkItem."),
  PARAMETER_TYPE(
      4,
      "Pass primitives, enums, records without type parameters, and arrays, with at most three arrays within each other."),
  RESULT(5, "Return void, a primitive that 'reduce' can fold, or a value for 'combine'."),
  GENERIC_OR_THROWS(6, "Use concrete types, and throw no checked exception."),
  LAUNCHER_CLASH(7, "Rename one of them."),
  STRAY_INDEX(8, "Annotate the method with @Kernel, or remove @Index."),
  COMPILER(9, "Compile the classes that hold kernels with javac."),
  STRING(
      10,
      "Pass the text as a char[] or byte[], or only join it with '+' for an exception's message."),
  OBJECT(
      11,
      "Keep the values in an array or in a class of your own, and build collections and text on the host."),
  FIELD(
      14,
      "A device only reads what the host owns: keep what changes in a local variable, an array parameter or an object that the kernel makes."),
  SYNCHRONIZED(
      16, "Remove 'synchronized', and update shared elements with Atomics or fold with 'reduce'."),
  ARRAY_CREATION(17, "Give the array a constant size that is not negative."),
  UNSUPPORTED(
      19, "Say it with what the language allows, or do it on the host and pass the result."),
  TOO_LARGE(
      20,
      "Split the kernel or the method, replace repeated code by a loop, pass large arrays as parameters, or lower 'depth' for recursion."),
  OUTPUT(21, "Check that the class output can be written."),
  NO_RUNTIME(22, "Put kiln-runtime on the class path, or require the module dev.kilncl.runtime."),
  ARRAY_ESCAPE(23, "Copy the elements into the row instead, as System.arraycopy does."),
  DYNAMIC(25, "Give each value a variable of its own type."),
  THROW(
      26,
      "Make the exception from a few primitives, constant strings, enums and records of those, such as the fields or elements that matter."),
  PRINT(
      27,
      "Use System.out.print, println or printf as a statement, with constant text and primitives."),
  COMBINE(
      28,
      "Name one 'static T name(T, T)' of the same class that is not private, and leave 'reduce' out."),
  RACE(
      29,
      "Write to a second array, or fold the values with 'reduce'. @SuppressWarnings(\"kiln:race\") allows it."),
  LIBRARY(
      30,
      "Give javac the whole jar of that class, in the release that its callers were built for."),
  GROUP(
      31,
      "A group kernel is 'static void name(WorkItem w, ...)', with 'group' set to one to three positive sizes."),
  DIVERGENCE(
      32, "All of its group or sub-group must reach it: guard the accesses around it instead."),
  COLLECTIVE(33, "Change the call, or the size of the group, so that they fit."),
  LOCAL_IN_LOOP(34, "Make the array once, before the loop."),
  UNPROCESSED(35, "Name its source file on javac's command line, so that processors see it."),
  DEPTH(36, "Make it positive, or leave it out."),
  IDENTITY(37, "Compare boxes and records with equals, and arrays with Arrays.equals."),
  STREAM(
      38,
      "Write it in one piece: a range or Arrays.stream, then parallel(), map, filter and their kin, and then forEach, a fold or toArray."),
  HOST_CODE(39, "Pass scalars, or do this before or after the program.");

  private final int number;
  private final String cure;

  Code(int number, String cure) {
    this.number = number;
    this.cure = cure;
  }

  /** The code as users see it, such as {@code KILN010}. */
  public String id() {
    return String.format(Locale.ROOT, "KILN%03d", number);
  }

  /** The whole message, given a sentence without its full stop that says what is wrong. */
  public String message(String problem) {
    return message(problem, cure);
  }

  String message(String problem, String itsCure) {
    return "[" + id() + "] " + problem + ". " + itsCure;
  }

  String cure() {
    return cure;
  }

  /** The cure where the cause is in code that the user cannot edit. */
  String libraryCure() {
    return switch (this) {
      case LIBRARY, TOO_LARGE, RACE -> cure;
      case FIELD ->
          "If the object is yours, pass a copy that the kernel makes. Otherwise make this call on the host and pass its result.";
      default -> "Call something else here, or make this call on the host and pass its result.";
    };
  }
}
