package compat

import (
	"fmt"
	"go/types"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"

	"github.com/fangems/fangems/test/kit/testserver"
)

const module = "github.com/fangems/fangems"

// publicPackages has each package after those that it imports, so that a type
// with several names goes by the one nearest its home.
var publicPackages = []string{
	"/engine", "/corpus", "/migrations", "/store", "/store/sqlite", "/store/postgres", "/scheduler", "/worker", "",
}

func TestExportedNamesStay(t *testing.T) {
	t.Parallel()
	released := fixtureLines(t, "api.txt")
	keeps(t, released, listAPI(t, testserver.Root(t), released))
}

// listAPI states the facts that a program may rely on, one to a line. An alias
// has the facts of the type that it stands for.
func listAPI(t *testing.T, root string, released []string) []string {
	t.Helper()
	objects := exportedObjects(t, root)
	l := lister{names: map[*types.TypeName]string{}}
	for _, object := range objects {
		named, ok := types.Unalias(object.Type()).(*types.Named)
		if _, isType := object.(*types.TypeName); !isType || !ok {
			continue
		}
		// A name that was added since must not displace a released one.
		if !slices.Contains(released, "type "+l.names[named.Obj()]) {
			l.names[named.Obj()] = qualified(object)
		}
	}
	for _, object := range objects {
		l.object(object)
	}
	return l.lines
}

func exportedObjects(t *testing.T, root string) []types.Object {
	t.Helper()
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedTypes, Dir: root}, publicPaths()...)
	must(t, err)
	slices.SortFunc(loaded, func(a, b *packages.Package) int {
		return slices.Index(publicPaths(), a.PkgPath) - slices.Index(publicPaths(), b.PkgPath)
	})
	var objects []types.Object
	for _, p := range loaded {
		if len(p.Errors) > 0 {
			t.Fatalf("load %s: %v", p.PkgPath, p.Errors)
		}
		for _, name := range p.Types.Scope().Names() {
			if object := p.Types.Scope().Lookup(name); object.Exported() {
				objects = append(objects, object)
			}
		}
	}
	return objects
}

func publicPaths() []string {
	var paths []string
	for _, p := range publicPackages {
		paths = append(paths, module+p)
	}
	return paths
}

func qualified(object types.Object) string {
	if object.Pkg() == nil {
		return object.Name()
	}
	return object.Pkg().Name() + "." + object.Name()
}

type lister struct {
	names map[*types.TypeName]string // the public name of each type that has one
	lines []string
}

func (l *lister) add(format string, args ...any) {
	l.lines = append(l.lines, fmt.Sprintf(format, args...))
}

func (l *lister) object(object types.Object) {
	name := qualified(object)
	switch object := object.(type) {
	case *types.Const:
		l.add("const %s %s", name, l.spell(object.Type()))
		if name != "engine.Version" { // which rises when a fault is corrected
			l.add("const %s = %s", name, object.Val().ExactString())
		}
	case *types.Var:
		l.add("var %s %s", name, l.spell(object.Type()))
	case *types.Func:
		l.add("func %s%s", name, l.signature(object.Signature()))
	case *types.TypeName:
		l.add("type %s", name)
		if same := l.spell(object.Type()); same != name {
			l.add("type %s = %s", name, same)
			return
		}
		l.shape(name, object.Type())
		l.methods(name, object.Type())
		l.methods("*"+name, types.NewPointer(object.Type()))
	}
}

func (l *lister) shape(name string, t types.Type) {
	switch under := t.Underlying().(type) {
	case *types.Struct:
		l.add("type %s struct", name)
		l.fields(name, under)
	case *types.Interface:
		// One more method would break every implementation, so all are on one line.
		var methods []string
		for method := range under.Methods() {
			methods = append(methods, method.Name())
		}
		l.add("type %s interface { %s }", name, strings.Join(methods, ", "))
	default:
		l.add("type %s %s", name, l.spell(under))
	}
}

// fields leaves promoted fields out, since a composite literal cannot set them.
func (l *lister) fields(name string, s *types.Struct) {
	exported := 0
	for i := range s.NumFields() {
		field := s.Field(i)
		if !field.Exported() {
			continue
		}
		exported++
		l.add("field %s.%s %s", name, field.Name(), l.spell(field.Type()))
		if field.Embedded() {
			l.add("field %s.%s is embedded", name, field.Name())
		}
		if tag, ok := reflect.StructTag(s.Tag(i)).Lookup("json"); ok {
			l.add("field %s.%s json:%q", name, field.Name(), tag)
		}
	}
	// Other structs with hidden fields are handles, which programs hold by pointer.
	if types.Comparable(s) && (exported > 0 || name == "engine.Board") {
		l.add("type %s is comparable", name)
	}
}

func (l *lister) methods(receiver string, t types.Type) {
	for selection := range types.NewMethodSet(t).Methods() {
		if method := selection.Obj().(*types.Func); method.Exported() {
			l.add("method (%s) %s%s", receiver, method.Name(), l.signature(method.Signature()))
		}
	}
}

// spell writes a type with public names, and with no names of parameters.
func (l *lister) spell(t types.Type) string {
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		name, ok := l.names[t.Obj()]
		if !ok {
			name = qualified(t.Obj())
		}
		if t.TypeArgs().Len() > 0 {
			name += "[" + strings.Join(l.spellAll(slices.Collect(t.TypeArgs().Types())), ", ") + "]"
		}
		return name
	case *types.Pointer:
		return "*" + l.spell(t.Elem())
	case *types.Slice:
		return "[]" + l.spell(t.Elem())
	case *types.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), l.spell(t.Elem()))
	case *types.Map:
		return fmt.Sprintf("map[%s]%s", l.spell(t.Key()), l.spell(t.Elem()))
	case *types.Signature:
		return "func" + l.signature(t)
	default:
		return t.String()
	}
}

func (l *lister) spellAll(list []types.Type) []string {
	var spelled []string
	for _, t := range list {
		spelled = append(spelled, l.spell(t))
	}
	return spelled
}

func (l *lister) signature(s *types.Signature) string {
	parameters := l.tuple(s.Params())
	if s.Variadic() {
		last := len(parameters) - 1
		parameters[last] = "..." + strings.TrimPrefix(parameters[last], "[]")
	}
	return fmt.Sprintf("(%s) (%s)", strings.Join(parameters, ", "), strings.Join(l.tuple(s.Results()), ", "))
}

func (l *lister) tuple(tuple *types.Tuple) []string {
	var spelled []string
	for v := range tuple.Variables() {
		spelled = append(spelled, l.spell(v.Type()))
	}
	return spelled
}
