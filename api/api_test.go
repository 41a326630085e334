package api_test

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/internal/testkit/promisetest"
)

func TestTheExportedNamesAreThoseThatWerePromised(t *testing.T) {
	var l listing
	require.NoError(t, fs.WalkDir(os.DirFS(".."), ".", func(file string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && file != "." && (entry.Name()[0] == '.' || slices.Contains([]string{"internal", "testdata", "node_modules"}, entry.Name())) {
			return fs.SkipDir
		}
		if err != nil || !strings.HasSuffix(file, ".go") || strings.HasSuffix(file, "_test.go") {
			return err
		}
		source, err := parser.ParseFile(token.NewFileSet(), "../"+file, nil, parser.SkipObjectResolution)
		if err == nil && source.Name.Name != "main" && ast.FileExports(source) {
			l.pkg = path.Dir(file)
			l.file(source)
		}
		return err
	}))
	promisetest.Keep(t, "go.txt", l.lines)
}

// A listing has a line for each thing that a program can name, without what it cannot see, such as a parameter's name.
type listing struct {
	pkg   string
	lines []string
}

func (l *listing) add(format string, args ...any) {
	l.lines = append(l.lines, l.pkg+": "+strings.TrimSpace(fmt.Sprintf(format, args...)))
}

func (l *listing) file(source *ast.File) {
	ast.Inspect(source, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncDecl:
			if n.Recv == nil {
				l.add("func %s%s%s", n.Name, typeParams(n.Type.TypeParams), signature(n.Type))
			} else if owner := written(n.Recv.List[0].Type); ast.IsExported(strings.TrimPrefix(owner, "*")) {
				l.add("method (%s) %s%s", owner, n.Name, signature(n.Type))
			}
			return false
		case *ast.GenDecl:
			for _, spec := range n.Specs {
				l.spec(n.Tok, spec)
			}
			return false
		}
		return true
	})
}

func (l *listing) spec(kind token.Token, spec ast.Spec) {
	switch spec := spec.(type) {
	case *ast.ValueSpec:
		for i, name := range spec.Names {
			switch {
			case kind == token.CONST && spec.Type != nil:
				l.add("const %s %s = %s", name, written(spec.Type), written(spec.Values[i]))
			case kind == token.CONST && name.Name != "FormatVersion": // that one may rise
				l.add("const %s = %s", name, written(spec.Values[i]))
			default:
				l.add("%s %s", kind, name)
			}
		}
	case *ast.TypeSpec:
		if target, isForeign := spec.Type.(*ast.SelectorExpr); isForeign && spec.Assign.IsValid() && l.alias(target) {
			return
		}
		name := spec.Name.Name + typeParams(spec.TypeParams)
		members, ok := spec.Type.(*ast.StructType)
		if !ok { // an interface is one line, since a new method would break those who implement it
			l.add("type %s %s", name, written(spec.Type))
			return
		}
		l.add("type %s struct", name)
		for _, field := range members.Fields.List {
			tag := ""
			if field.Tag != nil {
				tag = field.Tag.Value
			}
			if len(field.Names) == 0 {
				l.add("field %s embeds %s", spec.Name, written(field.Type))
			}
			for _, member := range field.Names {
				l.add("field %s.%s %s %s", spec.Name, member, written(field.Type), tag)
			}
		}
	}
}

// alias lists a type of one of the package's own internal packages, since a program can name all of it through the alias.
func (l *listing) alias(target *ast.SelectorExpr) (isInternal bool) {
	files, _ := filepath.Glob(path.Join("..", l.pkg, "internal", written(target.X), "*.go"))
	all := listing{pkg: l.pkg}
	for _, file := range files {
		if source, err := parser.ParseFile(token.NewFileSet(), file, nil, parser.SkipObjectResolution); err == nil && ast.FileExports(source) {
			all.file(source)
		}
	}
	isItsOwn := regexp.MustCompile(`: (type|field|method \(\*?) ?` + target.Sel.Name + `\b`).MatchString
	l.lines = append(l.lines, slices.DeleteFunc(all.lines, func(line string) bool { return !isItsOwn(line) })...)
	return len(files) > 0
}

func typeParams(params *ast.FieldList) string {
	if params == nil {
		return ""
	}
	return "[" + strings.TrimSuffix(strings.TrimPrefix(types.ExprString(&ast.FuncType{Params: params}), "func("), ")") + "]"
}

func signature(f *ast.FuncType) string { return strings.TrimPrefix(written(f), "func") }

// written returns a type as Go writes it, with no names for parameters and results.
func written(expr ast.Expr) string {
	ast.Inspect(expr, func(n ast.Node) bool {
		if f, ok := n.(*ast.FuncType); ok {
			f.Params, f.Results = nameless(f.Params), nameless(f.Results)
		}
		return true
	})
	return types.ExprString(expr)
}

func nameless(fields *ast.FieldList) *ast.FieldList {
	if fields == nil {
		return nil
	}
	bare := &ast.FieldList{}
	for _, field := range fields.List {
		bare.List = append(bare.List, slices.Repeat([]*ast.Field{{Type: field.Type}}, max(1, len(field.Names)))...)
	}
	return bare
}
