import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.nio.file.*;
import java.util.*;
import javax.lang.model.element.*;
import javax.lang.model.type.*;
import javax.lang.model.util.ElementFilter;
import javax.tools.*;

/**
 * Prints every call in a repository's Java as javac resolves it, as a `Truth` of score.ts. Dependencies are not
 * installed, so a call on one of their values is not known.
 *
 * <p>java JavaTruth.java REPOSITORY
 */
public class JavaTruth extends TreePathScanner<Void, Void> {
  private final Path root;
  private final JavacTask task;
  private final Trees trees;
  private final List<String> calls = new ArrayList<>();
  private final List<String> overrides = new ArrayList<>();
  private final Map<Element, String> declarations = new HashMap<>();

  JavaTruth(Path root, JavacTask task) {
    this.root = root;
    this.task = task;
    this.trees = Trees.instance(task);
  }

  public static void main(String[] arguments) throws Exception {
    Path root = Path.of(arguments[0]).toAbsolutePath();
    List<Path> sources = Files.walk(root)
        .filter(path -> path.toString().endsWith(".java") && !path.endsWith("module-info.java"))
        .toList();
    JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    var files = compiler.getStandardFileManager(null, null, null).getJavaFileObjectsFromPaths(sources);
    var options = List.of("-proc:none", "-XDshould-stop.ifError=FLOW", "-Xmaxerrs", "1000000");
    JavacTask task = (JavacTask) compiler.getTask(null, null, ignored -> {}, options, null, files);
    var units = task.parse();
    task.analyze();

    JavaTruth truth = new JavaTruth(root, task);
    List<String> paths = new ArrayList<>();
    for (CompilationUnitTree unit : units) {
      paths.add(truth.pathOf(unit));
      truth.scan(unit, null);
    }
    System.out.printf("{\"paths\":%s,\"calls\":%s,\"overrides\":%s}", paths, truth.calls, truth.overrides);
  }

  @Override
  public Void visitMethodInvocation(MethodInvocationTree call, Void nothing) {
    ExpressionTree callee = call.getMethodSelect();
    String name = (callee instanceof MemberSelectTree select ? select.getIdentifier() : callee).toString();
    Element target = trees.getElement(new TreePath(getCurrentPath(), callee));
    boolean known = target instanceof ExecutableElement;
    // `this(…)` and `super(…)` may be reported as calls of a class, but need not be.
    if (known && target.getKind() == ElementKind.CONSTRUCTOR) add(callee, name, "", declared(target.getEnclosingElement()), true);
    else add(callee, name, known ? declared(target) : "", "", known);
    return super.visitMethodInvocation(call, nothing);
  }

  /** Constructing a class is a call of the class. */
  @Override
  public Void visitNewClass(NewClassTree call, Void nothing) {
    Tree type = call.getIdentifier() instanceof ParameterizedTypeTree generic ? generic.getType() : call.getIdentifier();
    Element target = trees.getElement(new TreePath(getCurrentPath(), type));
    boolean known = target != null && target.asType().getKind() != TypeKind.ERROR;
    add(type, type.toString().replaceAll(".*\\.", ""), known ? declared(target) : "", "", known);
    return super.visitNewClass(call, nothing);
  }

  @Override
  public Void visitMethod(MethodTree tree, Void nothing) {
    if (trees.getElement(getCurrentPath()) instanceof ExecutableElement method) {
      TypeElement owner = (TypeElement) method.getEnclosingElement();
      Deque<TypeMirror> bases = new ArrayDeque<>(task.getTypes().directSupertypes(owner.asType()));
      for (TypeMirror base = bases.poll(); base != null; base = bases.poll()) {
        if (base.getKind() != TypeKind.DECLARED) continue;
        bases.addAll(task.getTypes().directSupertypes(base));
        for (ExecutableElement each : ElementFilter.methodsIn(task.getTypes().asElement(base).getEnclosedElements())) {
          if (!task.getElements().overrides(method, each, owner) || declared(each).isEmpty()) continue;
          overrides.add("[%s,%s]".formatted(declared(method), declared(each)));
        }
      }
    }
    return super.visitMethod(tree, nothing);
  }

  private void add(Tree callee, String name, String target, String alternative, boolean known) {
    CompilationUnitTree unit = getCurrentPath().getCompilationUnit();
    long start = trees.getSourcePositions().getStartPosition(unit, callee);
    long end = trees.getSourcePositions().getEndPosition(unit, callee);
    // What the compiler adds, such as an implicit `super()`, has no end.
    if (end < 0) return;
    LineMap lines = unit.getLineMap();
    calls.add("""
        {"path":%s,"lines":[%d,%d],"name":"%s","caller":"%d","targets":[%s],"alternatives":[%s],"known":%b}"""
        .formatted(pathOf(unit), lines.getLineNumber(start), lines.getLineNumber(end), name, caller(), target, alternative, known));
  }

  /** The position of the member in which the current node stands. */
  private long caller() {
    TreePath path = getCurrentPath();
    while (path.getParentPath() != null && !(path.getParentPath().getLeaf() instanceof ClassTree)) path = path.getParentPath();
    return trees.getSourcePositions().getStartPosition(path.getCompilationUnit(), path.getLeaf());
  }

  /** A `Declaration`, or nothing if the repository does not have it. */
  private String declared(Element element) {
    return declarations.computeIfAbsent(element, absent -> {
      TreePath path = trees.getPath(element);
      if (path == null) return "";
      CompilationUnitTree unit = path.getCompilationUnit();
      long line = unit.getLineMap().getLineNumber(trees.getSourcePositions().getStartPosition(unit, path.getLeaf()));
      return "{\"path\":%s,\"name\":\"%s\",\"line\":%d}".formatted(pathOf(unit), element.getSimpleName(), line);
    });
  }

  private String pathOf(CompilationUnitTree unit) {
    return '"' + root.relativize(Path.of(unit.getSourceFile().toUri())).toString() + '"';
  }
}
