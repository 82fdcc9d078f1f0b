// Package driver plays the CLI's part for one resource, and calls the provider in process.
//
// A run of the real CLI costs some hundred times as much, which is too much for thousands of applies.
// The driver follows the order of the CLI's calls, and holds the provider to the same contracts.
package driver

import (
	"context"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/zclconf/go-cty/cty"
)

// Resource is one resource block and its state.
type Resource struct {
	Type   string
	Schema Schema
	Server tfprotov6.ProviderServer

	// state is nil while there is no object.
	state *object
}

type object struct {
	value    cty.Value
	private  []byte
	identity *tfprotov6.ResourceIdentityData
	tainted  bool
}

// Action is what a plan does.
type Action string

// The actions.
const (
	Nothing Action = "nothing"
	Create  Action = "create"
	Update  Action = "update"
	Replace Action = "replace"
	Delete  Action = "delete"
)

// Outcome is all that a step showed.
type Outcome struct {
	// Errors holds the diagnostics that ended the step.
	Errors   []string
	Warnings []string
	// Breaches are what the CLI would report as bugs in the provider. Each ends the step too.
	Breaches []string
	// Output is every diagnostic, the log and the private state.
	Output string
}

// Failed reports whether the CLI would exit with an error.
func (o Outcome) Failed() bool { return len(o.Errors)+len(o.Breaches) > 0 }

// State returns the object's attributes, or null.
func (r *Resource) State() cty.Value { return r.valueOf(r.state) }

func (r *Resource) valueOf(o *object) cty.Value {
	if o == nil {
		return cty.NullVal(r.Schema.Type())
	}
	return o.value
}

// Taint marks the object for replacement.
func (r *Resource) Taint() {
	tainted := *r.state
	tainted.tainted, r.state = true, &tainted
}

// Overwrite sets an attribute in state, if there is an object.
func (r *Resource) Overwrite(name string, value cty.Value) {
	if r.state != nil {
		edited, fields := *r.state, r.state.value.AsValueMap()
		fields[name] = value
		edited.value, r.state = cty.ObjectVal(fields), &edited
	}
}

// Forget drops the object from state, and leaves it on the server.
func (r *Resource) Forget() { r.state = nil }

// Import puts an existing object into state.
func (r *Resource) Import(ctx context.Context, id string) Outcome {
	return r.run(ctx, func(s *session) {
		resp, err := s.Server.ImportResourceState(s.ctx, &tfprotov6.ImportResourceStateRequest{TypeName: r.Type, ID: id})
		if s.broke(err) || s.refused(resp.Diagnostics) {
			return
		}
		if len(resp.ImportedResources) != 1 {
			s.breach("an import gave %d objects", len(resp.ImportedResources))
			return
		}
		stub := resp.ImportedResources[0]
		found := s.read(&object{value: s.decode(stub.State), private: stub.Private, identity: stub.Identity})
		if found == nil && !s.Failed() {
			s.Errors = append(s.Errors, "Cannot import non-existent remote object")
		}
		if !s.Failed() {
			r.state = found
		}
	})
}
