package dev.kilncl.runtime.internal.fault;

import static java.util.Objects.requireNonNull;

import dev.kilncl.runtime.KilnException;
import dev.kilncl.runtime.internal.descriptor.Recipe;
import dev.kilncl.runtime.internal.descriptor.UserClasses;
import dev.kilncl.runtime.internal.element.Access;
import dev.kilncl.runtime.internal.element.ElementType;
import dev.kilncl.runtime.internal.element.ExactRecords;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs, on the host, the expression of a kernel's {@code throw} statement. */
final class ExceptionMaker {
  private final UserClasses classes;
  private final int[] details;

  private ExceptionMaker(UserClasses classes, int[] details) {
    this.classes = classes;
    this.details = details;
  }

  /** Returns the exception, or what was thrown in making it: in Java, that is thrown instead. */
  static Throwable make(Recipe recipe, int[] details, UserClasses classes) {
    try {
      Object made = new ExceptionMaker(classes, details).value(recipe);
      return made instanceof Throwable thrown
          ? thrown
          : classes.changed("The exception " + requireNonNull(made).getClass().getName());
    } catch (Throwable e) {
      return e;
    }
  }

  private @Nullable Object value(Recipe recipe) throws Throwable {
    List<String> words = recipe.words();
    return switch (recipe.kind()) {
      case PRIMITIVE -> primitive(ElementType.valueOf(words.get(0)), recipe.detail());
      case NULL -> null;
      case TEXT -> words.get(0);
      case CLASS -> classes.load(words.get(0));
      case ENUM -> classes.load(words.get(0)).getEnumConstants()[details[recipe.detail()]];
      case STATIC -> classes.getter(words.get(0), words.get(1)).invoke();
      case NEW, CALL, INVOKE -> call(recipe);
      case ARRAY -> array(recipe);
      case CONCAT -> concatenation(recipe);
      case CHOICE ->
          value(recipe.parts().get(words.indexOf(Integer.toString(details[recipe.detail()]))));
    };
  }

  private Object primitive(ElementType type, int at) {
    return type.box(
        type.bytes() > Integer.BYTES
            ? Integer.toUnsignedLong(details[at]) | ((long) details[at + 1] << Integer.SIZE)
            : details[at]);
  }

  /** Bytecode passes an int where a method takes a narrower type. */
  private @Nullable Object argument(Recipe recipe, Class<?> wanted) throws Throwable {
    Object value = value(recipe);
    for (ElementType type : ElementType.values()) {
      if (type.javaType() == wanted
          && type.bytes() < Integer.BYTES
          && value instanceof Integer bits) {
        return type.box(bits);
      }
    }
    return value;
  }

  private @Nullable Object call(Recipe recipe) throws Throwable {
    MethodHandle target = target(recipe);
    List<@Nullable Object> arguments = new ArrayList<>();
    for (Recipe part : recipe.parts()) {
      arguments.add(argument(part, target.type().parameterType(arguments.size())));
    }
    return recipe.kind() == Recipe.Kind.NEW && target.type().returnType().isRecord()
        ? ExactRecords.make(target, arguments)
        : target.invokeWithArguments(arguments);
  }

  private MethodHandle target(Recipe recipe) {
    List<String> words = recipe.words();
    Access access = Access.to(classes.load(words.get(0)));
    MethodType type =
        MethodType.fromMethodDescriptorString(words.get(words.size() - 1), classes.loader());
    boolean isNew = recipe.kind() == Recipe.Kind.NEW;
    try {
      return isNew
          ? access.constructor(type.parameterList())
          : access.method(words.get(1), type, recipe.kind() == Recipe.Kind.CALL);
    } catch (KilnException e) {
      if (e.getCause() instanceof NoSuchMethodException) {
        throw classes.changed(
            isNew ? "The constructor of " + words.get(0) : words.get(0) + "." + words.get(1));
      }
      throw e;
    }
  }

  private Object array(Recipe recipe) throws Throwable {
    Class<?> element = classes.load(recipe.words().get(0).replace('/', '.')).getComponentType();
    Object array = Array.newInstance(element, recipe.parts().size());
    for (int i = 0; i < recipe.parts().size(); i++) {
      Array.set(array, i, argument(recipe.parts().get(i), element));
    }
    return array;
  }

  private String concatenation(Recipe recipe) throws Throwable {
    StringBuilder text = new StringBuilder();
    for (Recipe part : recipe.parts()) {
      text.append(value(part));
    }
    return text.toString();
  }
}
