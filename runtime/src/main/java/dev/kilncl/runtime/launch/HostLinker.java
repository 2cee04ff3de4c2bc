package dev.kilncl.runtime.launch;

import static java.lang.invoke.MethodType.methodType;

import dev.kilncl.runtime.internal.element.Access;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDesc;
import java.lang.constant.DirectMethodHandleDesc;
import java.lang.constant.DynamicConstantDesc;
import java.lang.constant.MethodHandleDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.CallSite;
import java.lang.invoke.ConstantCallSite;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/**
 * Links one instruction of a program's host code, as {@code docs/formats.md} describes. That code
 * is gathered from several classes, and each instruction has the access of its own.
 */
final class HostLinker {
  private final MethodHandles.Lookup own;
  private final Iterator<Object> words;

  HostLinker(MethodHandles.Lookup own, Object[] instruction) {
    this.own = own;
    words = List.of(instruction).iterator();
  }

  CallSite link(MethodType erased) throws Throwable {
    Class<?> home = Class.forName(text(), false, own.lookupClass().getClassLoader());
    String action = text();
    MethodHandle code;
    if (action.equals("dynamic")) {
      code = bootstrap(inside(home)).dynamicInvoker();
    } else {
      Object subject = resolve(constant(), home);
      code =
          switch (action) {
            case "invoke" -> ((MethodHandle) subject).asFixedArity();
            case "cast" -> MethodHandles.identity((Class<?>) subject);
            case "instanceof" ->
                own.bind(subject, "isInstance", methodType(boolean.class, Object.class));
            case "array" ->
                own.findStatic(
                        Array.class,
                        "newInstance",
                        methodType(Object.class, Class.class, int[].class))
                    .bindTo(subject)
                    .asCollector(int[].class, erased.parameterCount());
            default -> MethodHandles.constant(Object.class, subject);
          };
    }
    return new ConstantCallSite(code.asType(erased));
  }

  private CallSite bootstrap(MethodHandles.Lookup home) throws Throwable {
    List<Object> arguments = new ArrayList<>(List.of(home, text()));
    arguments.add(MethodTypeDesc.ofDescriptor(text()).resolveConstantDesc(home));
    MethodHandle method = (MethodHandle) constant().resolveConstantDesc(home);
    for (ConstantDesc each : constants()) {
      arguments.add(each.resolveConstantDesc(home));
    }
    return (CallSite) method.invokeWithArguments(arguments);
  }

  /** Only the lookup that the JVM has made finds the methods that ask who calls them. */
  private Object resolve(ConstantDesc subject, Class<?> home) throws ReflectiveOperationException {
    try {
      return subject.resolveConstantDesc(own);
    } catch (IllegalAccessException e) {
      return subject.resolveConstantDesc(inside(home));
    }
  }

  private MethodHandles.Lookup inside(Class<?> home) throws IllegalAccessException {
    return home.getModule() == own.lookupClass().getModule()
        ? MethodHandles.privateLookupIn(home, own)
        : Access.to(home).lookup();
  }

  private String text() {
    return (String) words.next();
  }

  private ConstantDesc[] constants() {
    ConstantDesc[] all = new ConstantDesc[(Integer) words.next()];
    for (int i = 0; i < all.length; i++) {
      all[i] = constant();
    }
    return all;
  }

  private ConstantDesc constant() {
    return switch (text()) {
      case "class" -> ClassDesc.ofDescriptor(text());
      case "type" -> MethodTypeDesc.ofDescriptor(text());
      case "handle" ->
          MethodHandleDesc.of(
              DirectMethodHandleDesc.Kind.valueOf(
                  (Integer) words.next(), (Integer) words.next() == 1),
              ClassDesc.ofDescriptor(text()),
              text(),
              text());
      case "computed" -> {
        String name = text();
        ClassDesc type = ClassDesc.ofDescriptor(text());
        yield DynamicConstantDesc.ofNamed(
            (DirectMethodHandleDesc) constant(), name, type, constants());
      }
      default -> (ConstantDesc) words.next();
    };
  }
}
