package dev.kilncl.fuzz.generate;

import dev.kilncl.fuzz.generate.Type.EnumType;
import dev.kilncl.fuzz.generate.Type.RecordType;
import dev.kilncl.fuzz.generate.Variable.Use;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Declares records and enums, and writes the expressions that only they have. */
final class DataTypes {
  private DataTypes() {}

  static void declareSome(Scope s) {
    if (s.dice.percent(50)) {
      declareEnum(s);
    }
    for (int count = s.dice.pick(0, 1, 1, 1, 2, 2); count > 0; count--) {
      declareRecord(s);
    }
  }

  static void declareEnum(Scope s) {
    List<String> constants =
        Stream.generate(s.draft.names::local).limit(s.dice.between(1, 4)).toList();
    EnumType type = new EnumType(s.draft.names.member("E"), constants);
    s.draft.declare("enum " + type.source() + " { " + String.join(", ", constants) + " }\n");
    s.draft.dataTypes.add(type);
  }

  /** Declares a record, which may hold the types declared before it. */
  static void declareRecord(Scope s) {
    List<Type> types =
        Stream.generate(() -> any(s)).limit(s.dice.pick(0, 1, 1, 2, 2, 2, 2, 3, 3, 3, 4)).toList();
    RecordType type = plainRecord(s, types);
    List<Variable> numbers =
        type.components().stream()
            .filter(c -> c.type() instanceof Primitive p && p != Primitive.BOOLEAN)
            .toList();
    if (!numbers.isEmpty() && s.dice.percent(40)) {
      s.draft.declareIn(type, Text.block(type.source(), constructorBody(s, s.dice.pick(numbers))));
    }
    s.draft.dataTypes.add(type);
  }

  /** Declares a record that takes any components as they are. */
  static RecordType plainRecord(Scope s, List<Type> types) {
    RecordType type =
        new RecordType(
            s.draft.names.member("R"),
            types.stream().map(t -> Variable.fresh(s, t, Use.VALUE, 0)).toList());
    s.draft.declareIn(type, "");
    return type;
  }

  /** Running it twice changes nothing, since the host builds a downloaded record again. */
  private static String constructorBody(Scope s, Variable component) {
    String name = component.name();
    return s.dice
        .either(2, () -> Text.when(name + " == 11", Statements.raise(s.dice)))
        .or(1, () -> "assert " + name + " != 11;\n")
        .or(2, () -> Text.when(name + " < 0", name + " = 0;\n"))
        .or(1, () -> name + " %= 8;\n")
        .roll();
  }

  /** Returns a primitive, or one of the kernel's records and enums. */
  static Type any(Scope s) {
    List<Type> declared = s.draft.dataTypes;
    return !declared.isEmpty() && s.dice.percent(40)
        ? s.dice.pick(declared)
        : Primitive.any(s.dice);
  }

  static List<EnumType> enums(Scope s) {
    return declared(s, EnumType.class);
  }

  static List<RecordType> records(Scope s) {
    return declared(s, RecordType.class);
  }

  private static <T extends Type> List<T> declared(Scope s, Class<T> kind) {
    return s.draft.dataTypes.stream().filter(kind::isInstance).map(kind::cast).toList();
  }

  /** Returns the records that have a component of this type. */
  static List<RecordType> holders(Scope s, Type type) {
    return records(s).stream().filter(r -> !componentsOf(r, type).isEmpty()).toList();
  }

  static String component(Scope s, RecordType holder, Type type, int depth) {
    String name = s.dice.pick(componentsOf(holder, type)).name();
    return Expressions.of(s, holder, depth) + "." + name + s.dice.pick("()", "()", "");
  }

  private static List<Variable> componentsOf(RecordType holder, Type type) {
    return holder.components().stream().filter(c -> c.type().equals(type)).toList();
  }

  /** Returns a new record or an enum's constant. */
  static String create(Scope s, Type type, int depth) {
    if (type instanceof EnumType e) {
      return e.source() + "." + s.dice.pick(e.constants());
    }
    List<String> arguments = new ArrayList<>();
    for (Variable component : ((RecordType) type).components()) {
      arguments.add(Expressions.of(s, component.type(), depth));
    }
    return Text.call("new " + type.source(), arguments);
  }

  /** Returns the variables, and the components of those that are records, at any depth. */
  static List<Variable> withComponents(List<Variable> variables) {
    List<Variable> all = new ArrayList<>();
    for (Variable variable : variables) {
      all.add(variable);
      if (variable.type() instanceof RecordType r) {
        all.addAll(
            withComponents(
                r.components().stream()
                    .map(
                        c ->
                            Variable.fixed(
                                variable.name() + "." + c.name() + "()", c.type(), Use.VALUE))
                    .toList()));
      }
    }
    return all;
  }

  /** Returns references to the accessors and constructors that have this type. */
  static List<String> references(Type.FunctionType type) {
    List<String> references = new ArrayList<>();
    if (type.parameters().size() == 1 && type.parameters().get(0) instanceof RecordType r) {
      componentsOf(r, type.result()).forEach(c -> references.add(r.source() + "::" + c.name()));
    }
    if (type.result() instanceof RecordType r
        && r.components().stream().map(Variable::type).toList().equals(type.parameters())) {
      references.add(r.source() + "::new");
    }
    return references;
  }
}
