// Prints every call in a repository's C# as Roslyn resolves it, as a `Truth` of score.ts. All its files are compiled
// as one assembly. Packages are not restored, so a call on one of their values is not known.
//
//   dotnet run --project bench/graph/csharp -- REPOSITORY [PREPROCESSOR SYMBOL...]
using System.Text.Json;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

var options = new CSharpParseOptions(LanguageVersion.Preview, preprocessorSymbols: args[1..]);
var trees = Directory.EnumerateFiles(args[0], "*.cs", SearchOption.AllDirectories)
    .Select(file => CSharpSyntaxTree.ParseText(File.ReadAllText(file), options, Path.GetRelativePath(args[0], file)))
    .ToList();
var framework = ((string)AppContext.GetData("TRUSTED_PLATFORM_ASSEMBLIES")).Split(Path.PathSeparator)
    .Select(file => MetadataReference.CreateFromFile(file));
var library = new CSharpCompilationOptions(OutputKind.DynamicallyLinkedLibrary, allowUnsafe: true);
var compilation = CSharpCompilation.Create("Truth", trees, framework, library);

var calls = new List<object>();
foreach (var tree in trees)
{
    var model = compilation.GetSemanticModel(tree);
    foreach (var node in tree.GetRoot().DescendantNodes())
    {
        if (node is InvocationExpressionSyntax invocation) AddInvocation(model, invocation);
        // Constructing a class is a call of the class.
        if (node is BaseObjectCreationExpressionSyntax creation)
        {
            var type = model.GetTypeInfo(creation).Type;
            var place = (creation as ObjectCreationExpressionSyntax)?.Type.Span ?? creation.NewKeyword.Span;
            Add(node, place, type?.Name, type, null, type is { TypeKind: not TypeKind.Error });
        }
        // `: this(…)` and `: base(…)` may be reported as calls of a class, but need not be.
        if (node is ConstructorInitializerSyntax initializer)
        {
            var type = model.GetSymbolInfo(initializer).Symbol?.ContainingType;
            Add(node, initializer.ThisOrBaseKeyword.Span, type?.Name, null, type, type != null);
        }
    }
    // Roslyn says nothing of a branch of `#if` that is not taken.
    foreach (var skipped in tree.GetRoot().DescendantTrivia().Where(each => each.IsKind(SyntaxKind.DisabledTextTrivia)))
    {
        foreach (var word in SyntaxFactory.ParseTokens(skipped.ToString(), initialTokenPosition: skipped.SpanStart))
        {
            if (word.IsKind(SyntaxKind.IdentifierToken)) Add(tree.GetRoot(), word.Span, word.Text, null, null, false);
        }
    }
}
Console.Write(JsonSerializer.Serialize(new { paths = trees.Select(tree => tree.FilePath), calls }));

void AddInvocation(SemanticModel model, InvocationExpressionSyntax call)
{
    var name = call.Expression switch
    {
        MemberAccessExpressionSyntax access => access.Name,
        MemberBindingExpressionSyntax binding => binding.Name,
        var other => other as SimpleNameSyntax,
    };
    if (name == null) return;
    var method = model.GetSymbolInfo(call).Symbol as IMethodSymbol;
    // A call of a delegate is a call of the field or property that holds it.
    var isDelegate = method?.MethodKind == MethodKind.DelegateInvoke && name.Identifier.Text != "Invoke";
    var target = isDelegate ? model.GetSymbolInfo(call.Expression).Symbol : method?.ReducedFrom ?? method;
    Add(call, name.Span, name.Identifier.Text, target is ILocalSymbol or IParameterSymbol ? null : target, null, method != null);
}

void Add(SyntaxNode call, Microsoft.CodeAnalysis.Text.TextSpan place, string name, ISymbol target, ISymbol alternative, bool known)
{
    var lines = call.SyntaxTree.GetLineSpan(place);
    calls.Add(new
    {
        path = lines.Path,
        lines = new[] { lines.StartLinePosition.Line + 1, lines.EndLinePosition.Line + 1 },
        name,
        caller = $"{call.FirstAncestorOrSelf<MemberDeclarationSyntax>()?.SpanStart}",
        targets = Declarations(target),
        alternatives = Declarations(alternative),
        known,
    });
}

// Nothing, if the repository does not have it or the compiler made it up.
static object[] Declarations(ISymbol symbol) =>
    symbol is null or { IsImplicitlyDeclared: true } or ITypeParameterSymbol
        ? []
        : [.. symbol.OriginalDefinition.Locations.Where(each => each.IsInSource).Select(each => each.GetLineSpan())
            .Select(each => new { path = each.Path, name = symbol.Name, line = each.StartLinePosition.Line + 1 })];
