package host_test

import (
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tau/tau/internal/ext/protocol"
)

const protocolFile = "ts/host/protocol.ts"

// TestProtocolTypes writes the TypeScript of the methods that Go serves. It reads them from the
// source, because most objects exist only beside a live session, a screen or a running request.
func TestProtocolTypes(t *testing.T) {
	t.Parallel()
	ts := typeScript{structs: map[string]string{}}
	methods := map[string]string{}
	for name, method := range servedMethods(t) {
		methods[name] = ts.method(method.TypeArgs().At(0), method.TypeArgs().At(1))
	}
	for _, name := range ts.untranslated {
		t.Errorf("%s has JSON of its own, so it needs a line in declaredTypes", name)
	}
	want := ts.file(methods)
	if os.Getenv("UPDATE_GOLDEN") != "" {
		if err := os.WriteFile(protocolFile, []byte(want), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if got, _ := os.ReadFile(protocolFile); string(got) != want {
		t.Errorf("%s no longer matches the Go methods; run this test with UPDATE_GOLDEN=1, and then tsc", protocolFile)
	}
}

type goPackage struct {
	ImportPath, Dir, Export string
	GoFiles, Imports        []string
}

func goList(t *testing.T, args ...string) (packages []goPackage) {
	cmd := exec.Command("go", append([]string{"list", "-json=ImportPath,Dir,Export,GoFiles,Imports"}, args...)...)
	cmd.Env, cmd.Stderr = userEnvironment, os.Stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	for in := jsontext.NewDecoder(strings.NewReader(string(out))); in.PeekKind() == '{'; {
		packages = append(packages, goPackage{})
		if err := json.UnmarshalDecode(in, &packages[len(packages)-1]); err != nil {
			t.Fatal(err)
		}
	}
	return packages
}

// userEnvironment is from before TestMain moves the home, in which the go command has its caches.
var userEnvironment = os.Environ()

// servedMethods returns the protocol.Typed of each "object.method" in the module.
func servedMethods(t *testing.T) map[string]*types.Named {
	object := reflect.TypeFor[protocol.Object]()
	module, _, _ := strings.Cut(object.PkgPath(), "/internal/")
	servers := slices.DeleteFunc(goList(t, module+"/..."), func(p goPackage) bool { return !slices.Contains(p.Imports, object.PkgPath()) })
	args, exports := []string{"-export"}, map[string]string{}
	for _, p := range servers {
		args = append(args, p.Imports...)
	}
	for _, p := range goList(t, args...) {
		exports[p.ImportPath] = p.Export
	}
	files, methods := token.NewFileSet(), map[string]*types.Named{}
	config := types.Config{Importer: importer.ForCompiler(files, "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) })}
	for _, p := range servers {
		syntax, names := parsePackage(t, files, p)
		info := &types.Info{Types: map[ast.Expr]types.TypeAndValue{}}
		if _, err := config.Check(p.ImportPath, files, syntax, info); err != nil {
			t.Fatal(err)
		}
		for expr, found := range info.Types {
			if literal, ok := expr.(*ast.CompositeLit); ok && found.Type.String() == object.PkgPath()+"."+object.Name() {
				at := files.Position(literal.Lbrace)
				maps.Copy(methods, methodsOf(t, at, names[lineOf(at)], literal, info))
			}
		}
	}
	return methods
}

func lineOf(at token.Position) string { return fmt.Sprintf("%s:%d", at.Filename, at.Line) }

// parsePackage also returns the names in its "protocol:" comments, by line.
func parsePackage(t *testing.T, files *token.FileSet, p goPackage) (syntax []*ast.File, names map[string]string) {
	names = map[string]string{}
	for _, name := range p.GoFiles {
		file, err := parser.ParseFile(files, filepath.Join(p.Dir, name), nil, parser.ParseComments)
		if err != nil {
			t.Fatal(err)
		}
		syntax = append(syntax, file)
		for _, comment := range file.Comments {
			if object, ok := strings.CutPrefix(comment.List[0].Text, "// protocol: "); ok {
				names[lineOf(files.Position(comment.Pos()))] = object
			}
		}
	}
	return syntax, names
}

func methodsOf(t *testing.T, at token.Position, object string, literal *ast.CompositeLit, info *types.Info) map[string]*types.Named {
	methods := map[string]*types.Named{}
	for _, element := range literal.Elts {
		pair := element.(*ast.KeyValueExpr)
		name := strings.Trim(types.ExprString(pair.Key), `"`)
		method, _ := info.TypeOf(pair.Value).(*types.Named)
		if object == "" || method == nil || method.TypeArgs().Len() != 2 {
			t.Fatalf(`%s: the object needs a "protocol:" comment, and %s must be an protocol.Typed`, at, name)
		}
		methods[object+"."+name] = method
	}
	return methods
}
