package dev.kilncl.processor.frontend;

import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.TreePath;
import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.diagnostics.Refusal;
import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.EnumType;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.OpenType;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Teams;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.signature.ElementNames;
import dev.kilncl.processor.signature.SignatureReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import org.jspecify.annotations.Nullable;

/** Translates one call of a method or of a record's constructor. */
final class CallTranslator {
  private final Scope scope;
  private final TreePath path;

  /** Whether the call is through {@code super}, and so means the very method that it names. */
  private boolean isDirect;

  CallTranslator(Scope scope, TreePath path) {
    this.scope = scope;
    this.path = path;
  }

  Expr invocation(MethodInvocationTree tree) {
    TreePath select = new TreePath(path, tree.getMethodSelect());
    if (!(scope.element(select) instanceof ExecutableElement method)) {
      throw Refusal.alreadyReported();
    }
    Position position = scope.positionAfter(path, tree.getMethodSelect());
    if (method.getKind() == ElementKind.CONSTRUCTOR) {
      if (!ExpressionTranslator.isThis(select.getLeaf())) {
        // super(), which does nothing for a record
        return Expr.Constant.NOTHING;
      }
      Expr made = call(method, null, arguments(method, tree.getArguments()), position);
      return Exprs.effect(new Stmt.Assign(scope.variable(Scope.THIS), made));
    } else if (PrintTranslator.isPrint(scope, select)) {
      return Exprs.effect(new PrintTranslator(scope, path).translate(tree, method));
    }
    Tree qualifier = select.getLeaf() instanceof MemberSelectTree s ? s.getExpression() : null;
    boolean isStatic = method.getModifiers().contains(Modifier.STATIC);
    Expr receiver = null;
    if (qualifier != null && !scope.expressions().isClass(select, qualifier)) {
      if (isStatic) {
        throw scope.refusal(
            Code.UNSUPPORTED, "A static method is called on a value: name its class", path);
      } else if (ExpressionTranslator.isWord(qualifier, "super")) {
        isDirect = true;
        return call(
            method, scope.expressions().self(), arguments(method, tree.getArguments()), position);
      }
      // Says "no strings" or "no boxing" rather than something about the receiver's origin.
      if (scope.type(new TreePath(select, qualifier)) instanceof ArrayType) {
        throw scope.refusal(
            Code.UNSUPPORTED,
            "Device code cannot call " + method.getSimpleName() + " on an array: use a loop",
            path);
      }
      receiver = scope.expressions().child(select, qualifier);
    } else if (!isStatic) {
      receiver = scope.expressions().self();
    } else if (qualifier != null
        && scope.element(new TreePath(select, qualifier)) instanceof TypeElement named
        && !named.equals(ElementNames.owner(method))
        && !isOwn(named)) {
      // The subclass could come to hide the method, and no fingerprint would show that.
      throw scope.refusal(
          Code.UNSUPPORTED,
          "A static method is called through a subclass: write " + ElementNames.display(method),
          path);
    }
    scope.type(path);
    if (receiver != null && KernelApi.offers(method) && !method.getTypeParameters().isEmpty()) {
      return localRecords(receiver, tree, position);
    } else if (receiver == null
        && LibraryMethods.find(method).isEmpty()
        && !KernelApi.offers(method)) {
      requireCode(method);
    }
    return call(method, receiver, arguments(method, tree.getArguments()), position);
  }

  /** The one method that takes a class, which only names the type. */
  private Expr localRecords(Expr workItem, MethodInvocationTree tree, Position position) {
    Type type = scope.type(path);
    boolean isValue =
        ((ArrayType) type)
            .element()
            .parts()
            .noneMatch(
                part ->
                    part instanceof OpenType || part instanceof ArrayType || Teams.isTeam(part));
    if (!isValue || !ExpressionTranslator.isWord(tree.getArguments().get(0), "class")) {
      throw scope.refusal(
          Code.ARRAY_CREATION,
          "This takes the class literal of a record of primitives, enums and such records",
          path);
    }
    Expr length = scope.expressions().as(Primitive.INT, path, tree.getArguments().get(1));
    ApiCall call = new ApiCall("", type, List.of(workItem, length), position, scope.locals());
    return call.finish(KernelApi.shared(call, scope));
  }

  Expr creation(NewClassTree tree) {
    if (tree.getClassBody() != null || !(scope.element(path) instanceof ExecutableElement method)) {
      throw scope.refusal(Code.OBJECT, "Device code cannot hold anonymous classes", path);
    }
    return call(method, null, arguments(method, tree.getArguments()), scope.position(path));
  }

  private List<Expr> arguments(ExecutableElement method, List<? extends Tree> trees) {
    List<? extends VariableElement> parameters = method.getParameters();
    List<Expr> arguments = new ArrayList<>();
    for (Tree tree : trees) {
      TypeMirror wanted =
          SignatureReader.innermost(
              parameters.get(Math.min(arguments.size(), parameters.size() - 1)).asType());
      Type hint = wanted.getKind() == TypeKind.DOUBLE ? Primitive.DOUBLE : OpenType.UNKNOWN;
      arguments.add(scope.expressions().operand(hint, path, tree));
    }
    return arguments;
  }

  /** Calls a method with translated arguments, which this converts to its parameters' types. */
  Expr call(
      ExecutableElement method, @Nullable Expr receiver, List<Expr> given, Position position) {
    TypeElement owner = ElementNames.owner(method);
    if (receiver != null && scope.unit().id(method).equals("java.lang.Enum#ordinal()")) {
      return new Expr.View(Primitive.INT, receiver, position);
    }
    boolean isDispatched = receiver != null && !isDirect && isDispatched(method, receiver);
    Optional<LibraryMethods.Expansion> library =
        receiver == null ? LibraryMethods.find(method) : Optional.empty();
    if (!isDispatched && library.isEmpty() && !KernelApi.offers(method)) {
      requireCode(method);
    }
    boolean isConstructor = method.getKind() == ElementKind.CONSTRUCTOR;
    Type result = scope.type(isConstructor ? owner.asType() : method.getReturnType(), path);
    List<Expr> arguments = new ArrayList<>(convert(method, given));
    if (library.isPresent()) {
      return library
          .get()
          .expand(new LibraryMethods.Use((Primitive) result, arguments, position, scope.locals()));
    } else if (receiver != null) {
      arguments.add(0, receiver);
    }
    if (KernelApi.offers(method)) {
      String name = method.getSimpleName().toString();
      return KernelApi.translate(
          method, new ApiCall(name, result, arguments, position, scope.locals()), scope);
    } else if (isDispatched) {
      return new Expr.Dispatch(scope.unit().id(method), result, List.copyOf(arguments), position);
    }
    return new Expr.Call(scope.unit().want(method), result, List.copyOf(arguments), position);
  }

  /** Whether the receiver's own record or lambda decides which code runs. */
  private boolean isDispatched(ExecutableElement method, Expr receiver) {
    TypeElement owner = ElementNames.owner(method);
    boolean isFinal =
        owner.getModifiers().contains(Modifier.FINAL)
            || method.getModifiers().contains(Modifier.FINAL)
            || method.getModifiers().contains(Modifier.PRIVATE);
    if (!isFinal && receiver.type() instanceof EnumType && !LibraryMethods.isLibrary(owner)) {
      String why =
          owner.getKind() == ElementKind.INTERFACE
              ? "An enum cannot be called by the inherited "
              : "An enum's constants may override ";
      throw scope.refusal(Code.DYNAMIC, why + ElementNames.display(method), path);
    }
    return !isFinal && owner.getKind() == ElementKind.INTERFACE;
  }

  /** Returns the id of a method or static value whose code is, or will be, at hand. */
  String requireCode(Element member) {
    String name = ElementNames.display(member);
    TypeElement owner = ElementNames.owner(member);
    boolean isOwn = isOwn(member);
    if (LibraryMethods.isLibrary(owner)
        || (isOwn && !scope.unit().index().members().contains(member))) {
      throw scope.refusal(
          Code.UNSUPPORTED, name + " has no device version" + alternative(owner, member), path);
    } else if (!isOwn && !ElementNames.isDeviceCode(member)) {
      throw scope.refusal(
          Code.FOREIGN_CALL, name + " is in another top-level class, without @DeviceCode", path);
    }
    return scope.unit().want(member);
  }

  private boolean isOwn(Element element) {
    return ElementNames.topLevel(element).equals(ElementNames.topLevel(scope.owner()));
  }

  private List<Expr> convert(ExecutableElement method, List<Expr> given) {
    List<Type> types =
        method.getParameters().stream().map(p -> scope.type(p.asType(), path)).toList();
    int last = types.size() - 1;
    List<Expr> arguments = new ArrayList<>(given);
    if (method.isVarArgs() && !isPacked(given, (ArrayType) types.get(last), types.size())) {
      List<Expr> rest = arguments.subList(last, arguments.size());
      Expr packed = ArrayCreation.of(scope, path, (ArrayType) types.get(last), List.copyOf(rest));
      rest.clear();
      arguments.add(packed);
    }
    return IntStream.range(0, types.size())
        .mapToObj(i -> scope.expressions().assign(arguments.get(i), types.get(i), path))
        .toList();
  }

  /** Whether variable arguments are given as one array. */
  private static boolean isPacked(List<Expr> given, ArrayType parameter, int count) {
    return given.size() == count
        && given.get(count - 1).type() instanceof ArrayType array
        && (array.depth() > parameter.depth()
            || (array.depth() == parameter.depth()
                && (array.innermost() instanceof Primitive)
                    == (parameter.innermost() instanceof Primitive)));
  }

  /** What to write in place of the methods that people try first. */
  private static String alternative(TypeElement owner, Element member) {
    String name = member.getSimpleName().toString();
    return switch (owner.getQualifiedName().toString()) {
      case "java.lang.StrictMath" -> ": use Math";
      case "java.util.Arrays" -> ": use a loop";
      case "java.lang.IO" -> ": use System.out";
      default ->
          switch (name) {
            case "arraycopy" -> ": use a loop";
            case "equals", "compareTo" -> ": compare components or ordinals";
            case "values", "valueOf" ->
                owner.getKind() == ElementKind.ENUM ? ": list the constants in a local array" : "";
            default -> "";
          };
    };
  }
}
