package driver

import (
	"encoding/base64"
	"fmt"
	"maps"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

// Config holds what a resource block writes. The blocks of a kind are a tuple of objects, in the order written.
type Config map[string]cty.Value

// With returns a copy in which the arguments of the others win.
func (c Config) With(others ...Config) Config {
	merged := Config{}
	maps.Copy(merged, c)
	for _, other := range others {
		maps.Copy(merged, other)
	}
	return merged
}

// Has reports whether an argument is set, or a block is written.
func (c Config) Has(name string) bool { return !c[name].IsNull() }

// scope has the CLI's functions that a sample is likely to need.
var scope = &hcl.EvalContext{Functions: map[string]function.Function{
	"jsonencode": stdlib.JSONEncodeFunc, "format": stdlib.FormatFunc, "join": stdlib.JoinFunc, "trimspace": stdlib.TrimSpaceFunc,
	"base64encode": function.New(&function.Spec{
		Params: []function.Parameter{{Type: cty.String}}, Type: function.StaticReturnType(cty.String),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			return cty.StringVal(base64.StdEncoding.EncodeToString([]byte(args[0].AsString()))), nil
		},
	}),
}}

// Parse evaluates the body of a block. Unlike the CLI, it takes `kind = null` for no block of that kind.
func (s Schema) Parse(source string) (Config, error) {
	file, problems := hclsyntax.ParseConfig([]byte(source+"\n"), "configuration", hcl.InitialPos)
	body, parsed := file.Body.(*hclsyntax.Body)
	if problems.HasErrors() || !parsed {
		return nil, problems
	}
	return s.evaluate(body)
}

func (s Schema) evaluate(body *hclsyntax.Body) (Config, error) {
	config := Config{}
	for name, argument := range body.Attributes {
		value, problems := argument.Expr.Value(scope)
		if problems.HasErrors() {
			return nil, problems
		}
		attribute, known := s[name]
		if !known || attribute.Block && !value.IsNull() {
			return nil, fmt.Errorf("%s is no argument", name)
		}
		var err error
		if config[name], err = convert.Convert(value, attribute.written); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	blocks := map[string][]cty.Value{}
	for _, block := range body.Blocks {
		if !s[block.Type].Block {
			return nil, fmt.Errorf("%s is no block", block.Type)
		}
		inner, err := s[block.Type].Nested.evaluate(block.Body)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", block.Type, err)
		}
		blocks[block.Type] = append(blocks[block.Type], cty.ObjectVal(inner))
		config[block.Type] = cty.TupleVal(blocks[block.Type])
	}
	return config, nil
}

// Value completes a configuration to the object that the CLI sends.
func (s Schema) Value(config Config) cty.Value {
	fields := map[string]cty.Value{}
	for name, attribute := range s {
		switch {
		case attribute.Block:
			fields[name] = attribute.blocks(config[name])
		case config.Has(name):
			fields[name] = config[name]
		default:
			fields[name] = cty.NullVal(attribute.Type)
		}
	}
	return cty.ObjectVal(fields)
}

func (a Attribute) blocks(written cty.Value) cty.Value {
	var objects []cty.Value
	if !written.IsNull() {
		for _, block := range written.AsValueSlice() {
			objects = append(objects, a.Nested.Value(block.AsValueMap()))
		}
	}
	return a.holding(objects)
}

// holding returns the value of a block or a nested attribute that has these objects.
func (a Attribute) holding(objects []cty.Value) cty.Value {
	switch empty := len(objects) == 0; {
	case a.Type.IsListType() && empty:
		return cty.ListValEmpty(a.Type.ElementType())
	case a.Type.IsListType():
		return cty.ListVal(objects)
	case a.Type.IsSetType() && empty:
		return cty.SetValEmpty(a.Type.ElementType())
	case a.Type.IsSetType():
		return cty.SetVal(objects)
	case empty:
		return cty.NullVal(a.Type)
	}
	return objects[0]
}

// objects is the reverse of holding.
func objects(value cty.Value) []cty.Value {
	switch {
	case !present(value):
		return nil
	case value.Type().IsObjectType():
		return []cty.Value{value}
	}
	return value.AsValueSlice()
}
