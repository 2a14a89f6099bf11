package engine

import (
	"slices"

	"github.com/vektah/gqlparser/v2/ast"
)

// maxPlans is how many settings of a document's @skip and @include keep their plan.
const maxPlans = 8

// A plan is an operation after the specification's CollectFields, all the way down.
type plan struct {
	root       *shape
	rootFields []string
	withArgs   int // how many fields take arguments
}

// A shape is the fields to write for an object of one concrete type.
type shape struct {
	typeName string
	fields   []*field
}

// A field is one key of the answer.
type field struct {
	name     string
	alias    string
	nodes    []*ast.Field // every selection that merged into it
	def      *ast.FieldDefinition
	named    *ast.Definition // its type, inside any lists
	leaf     leafKind
	argsSlot int      // where an execution keeps its coerced arguments
	shapes   []*shape // one for each type that its objects can have
}

func (e *Engine) planFor(doc *document, variables Args) (*plan, *Refusal) {
	key := make([]byte, len(doc.switches))
	for i, name := range doc.switches {
		if variables.Bool(name) {
			key[i] = 1
		}
	}
	doc.mu.RLock()
	compiled := doc.plans[string(key)]
	doc.mu.RUnlock()
	if compiled != nil {
		return compiled, nil
	}

	root := e.schema.Query
	if doc.operation.Operation == ast.Mutation {
		root = e.schema.Mutation
	}
	p := planner{schema: e.schema, variables: variables}
	compiled = &plan{root: p.shape(root, doc.operation.SelectionSet)}
	if p.visited > MaxSelections {
		return nil, overCeiling("The document has more than %d selections over the types that it can return.", MaxSelections)
	}
	compiled.withArgs = p.withArgs
	for _, f := range compiled.root.fields {
		compiled.rootFields = append(compiled.rootFields, f.name)
	}
	compiled.rootFields = slices.Clip(compiled.rootFields)

	doc.mu.Lock()
	defer doc.mu.Unlock()
	if len(doc.plans) < maxPlans {
		doc.plans[string(key)] = compiled
	}
	return compiled, nil
}

type planner struct {
	schema    *ast.Schema
	variables Args
	visited   int
	withArgs  int
}

// A collector groups one object's selections by response key, in order of first appearance.
type collector struct {
	on      *ast.Definition
	fields  []*field
	byAlias map[string]*field
	spread  map[string]bool
}

func (p *planner) shape(on *ast.Definition, set ast.SelectionSet) *shape {
	c := collector{on: on, byAlias: map[string]*field{}, spread: map[string]bool{}}
	p.collect(&c, set)
	for _, f := range c.fields {
		p.complete(on, f)
	}
	return &shape{typeName: on.Name, fields: c.fields}
}

func (p *planner) collect(c *collector, set ast.SelectionSet) {
	for _, selection := range set {
		if p.visited++; p.visited > MaxSelections {
			return
		}
		switch s := selection.(type) {
		case *ast.Field:
			if p.included(s.Directives) {
				c.add(s)
			}
		case *ast.InlineFragment:
			if p.included(s.Directives) && p.applies(s.TypeCondition, c.on) {
				p.collect(c, s.SelectionSet)
			}
		case *ast.FragmentSpread:
			if !c.spread[s.Name] && p.included(s.Directives) && p.applies(s.Definition.TypeCondition, c.on) {
				c.spread[s.Name] = true
				p.collect(c, s.Definition.SelectionSet)
			}
		}
	}
}

func (c *collector) add(node *ast.Field) {
	f := c.byAlias[node.Alias]
	if f == nil {
		f = &field{name: node.Name, alias: node.Alias}
		c.byAlias[node.Alias] = f
		c.fields = append(c.fields, f)
	}
	f.nodes = append(f.nodes, node)
}

func (p *planner) complete(parent *ast.Definition, f *field) {
	if f.def = parent.Fields.ForName(f.name); f.def == nil {
		return // __typename
	}
	if len(f.def.Arguments) > 0 {
		f.argsSlot = p.withArgs
		p.withArgs++
	}
	f.named = p.schema.Types[f.def.Type.Name()]
	if f.named.IsLeafType() {
		f.leaf = leafKindOf(f.named)
		return
	}
	var merged ast.SelectionSet
	for _, node := range f.nodes {
		merged = append(merged, node.SelectionSet...)
	}
	for _, possible := range p.schema.GetPossibleTypes(f.named) {
		if possible.Kind == ast.Object {
			f.shapes = append(f.shapes, p.shape(possible, merged))
		}
	}
}

func (p *planner) included(directives ast.DirectiveList) bool {
	for _, directive := range directives {
		value := condition(directive)
		if value == nil {
			continue
		}
		on := value.Raw == "true"
		if value.Kind == ast.Variable {
			on = p.variables.Bool(value.Raw)
		}
		if on == (directive.Name == "skip") {
			return false
		}
	}
	return true
}

func (p *planner) applies(typeCondition string, on *ast.Definition) bool {
	return typeCondition == "" || slices.Contains(p.schema.PossibleTypes[typeCondition], on)
}
