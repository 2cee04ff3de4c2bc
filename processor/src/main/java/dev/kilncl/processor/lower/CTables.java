package dev.kilncl.processor.lower;

import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Origin;
import dev.kilncl.processor.print.CExpr;
import dev.kilncl.processor.print.CStmt;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Tables in C. Each variable in constant memory may count against {@code
 * CL_DEVICE_MAX_CONSTANT_ARGS}, of which OpenCL promises 8. So a program's first tables are
 * variables, and all others are members of one more.
 */
final class CTables {
  /** Leaves room for the struct, and for one variable of the support functions. */
  private static final int MAX_VARIABLES = 6;

  private static final String STRUCT = "kiln_tables";

  private record Member(String declaration, int alignment, CExpr elements) {}

  private final ProgramBuilder program;
  private final Map<ArrayType, String> names = new HashMap<>();
  private final List<CStmt.Define> variables = new ArrayList<>();
  private final List<Member> members = new ArrayList<>();

  CTables(ProgramBuilder program) {
    this.program = program;
  }

  /** Adds a table unless it is there, and returns what names its C array. */
  String define(Expr.Table table) {
    return names.computeIfAbsent(
        table.type(),
        unused -> program.support.use("kiln_unfolded_table") + "(" + add(table) + ")");
  }

  private String add(Expr.Table table) {
    ArrayType type = table.type();
    String id = ((Origin.Fixed) type.origins().get(0)).id();
    int mark = id.indexOf('#');
    String name = program.names.member(id.substring(0, mark), id.substring(mark + 1));
    String element = program.types.stored(type.innermost());
    List<CExpr> elements =
        table.elements().isEmpty()
            ? List.of(CExpr.atom(0))
            : table.elements().stream().map(Literals::inTable).toList();
    if (variables.size() < MAX_VARIABLES) {
      variables.add(
          new CStmt.Define("constant " + element, name + "[]", new CExpr.Braces(elements)));
      return name;
    }
    String declaration = element + " " + name + "[" + elements.size() + "];";
    members.add(new Member(declaration, type.innermost().bytes(), new CExpr.Braces(elements)));
    return STRUCT + "." + name;
  }

  List<CStmt.Define> definitions() {
    List<CStmt.Define> all = new ArrayList<>(variables);
    if (!members.isEmpty()) {
      // The widest come first, so that there is no padding between them.
      List<Member> packed =
          members.stream().sorted(Comparator.comparing(Member::alignment).reversed()).toList();
      String type =
          packed.stream()
              .map(Member::declaration)
              .collect(Collectors.joining("\n  ", "constant struct {\n  ", "\n}"));
      CExpr value = new CExpr.Braces(packed.stream().map(Member::elements).toList());
      all.add(new CStmt.Define(type, STRUCT, value));
    }
    return List.copyOf(all);
  }
}
