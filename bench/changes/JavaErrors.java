import com.sun.source.util.JavacTask;
import java.nio.file.*;
import java.util.*;
import javax.tools.*;

/** For each line that it reads, prints the errors of the Java files below the current folder and then a dot. */
public class JavaErrors {
  public static void main(String[] arguments) throws Exception {
    JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    StandardJavaFileManager files = compiler.getStandardFileManager(null, null, null);
    Path root = Path.of("").toAbsolutePath();
    List<Path> paths = Files.walk(root).filter(path -> path.toString().endsWith(".java")).toList();
    List<String> options = List.of("-proc:none", "-nowarn", "-Xmaxerrs", "10000", "-XDshould-stop.ifError=FLOW");
    for (Scanner requests = new Scanner(System.in); requests.hasNextLine(); requests.nextLine()) {
      DiagnosticCollector<JavaFileObject> found = new DiagnosticCollector<>();
      var sources = files.getJavaFileObjectsFromPaths(paths);
      ((JavacTask) compiler.getTask(null, files, found, options, null, sources)).analyze();
      for (var each : found.getDiagnostics()) {
        if (each.getKind() != Diagnostic.Kind.ERROR) continue;
        Path path = root.relativize(Path.of(each.getSource().toUri()));
        System.out.println(path + ":" + each.getLineNumber() + ": " + each.getMessage(Locale.ROOT).replaceAll("\\s+", " "));
      }
      System.out.println(".");
    }
  }
}
