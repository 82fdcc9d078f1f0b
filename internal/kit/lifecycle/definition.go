// Package lifecycle runs a type from its Definition: schema, identity, import, create, read, update, delete and their guards.
package lifecycle

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/list"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/identityschema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/listing"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/service/api"
)

// Definition is all that a type states about itself. M is its model, and T is the server's object.
// Name, Schema, Arguments, Commands, Create, Find, FromAPI and Delete are needed. The rest is optional.
type Definition[M, T any] struct {
	// Name is the type's name without the provider's prefix.
	Name string
	// Schema holds what is particular to the type. The id, the traits' attributes and the
	// timeouts block are added, unless it has its own, and so is all that Arguments implies.
	Schema    func() schema.Schema
	Arguments args.Table
	Commands  kit.Commands

	// Owner reads who has the object. The model must embed OwnerModel or one of its like.
	Owner func(*T) traits.Holder
	// Inherits is set if the object goes into its parent's project, which Create finds out, and not into the provider's.
	Inherits bool
	// OwnerOnly is set if the server lets no domain administrator use or delete the object of another account.
	OwnerOnly bool
	// Zone reads where the object is. The model must embed ZoneModel.
	Zone func(*T) api.Named
	// Tags says how the object is tagged. The model must embed TagsModel.
	Tags *traits.Tagging[T]
	// Since is the first release that has the type, if that is later than 4.18.
	Since string
	// Timeouts are the defaults of the timeouts block. The model must embed TimeoutsModel.
	Timeouts traits.Timeouts
	// ReferredToAs is set if other types take the object's `name`, and is the Kind of the api.Catalog that resolves it.
	// Their plans then learn of a name that this plan makes or changes.
	ReferredToAs string
	// NameArgument holds that name, if `name` does not.
	NameArgument string

	// Create sends the command. The ID goes into state before anything is waited for, and the result is mapped.
	Create func(ctx context.Context, o *kit.Operation, m *M) (*api.Creation[T], error)
	// Finish takes a new object, which m now describes, the rest of the way to the plan. It keeps made up to date.
	Finish func(ctx context.Context, o *kit.Operation, m, plan *M, made *T) error
	// Find reads the object. Only an api.NotFoundError with the model's ID means that it is gone.
	Find func(ctx context.Context, o *kit.Operation, m *M) (*T, error)
	// FromAPI maps the object, the ID included, and keeps the user's spelling. It must work from an empty model too.
	FromAPI func(m *M, object *T)
	// Complete goes after FromAPI, for what needs another call or the Operation.
	Complete func(ctx context.Context, o *kit.Operation, m *M, object *T) error
	// Update takes the object from m to the plan. It is read back afterwards, also after a failure.
	Update func(ctx context.Context, o *kit.Operation, m, plan *M) error
	Delete func(ctx context.Context, o *kit.Operation, m *M) error

	// Validate checks a configuration without the server.
	Validate func(config *M, diags *diag.Diagnostics)
	// Plan makes the type's own checks and changes, after the traits have been planned.
	Plan func(ctx context.Context, p *planning.Planner[M])
	// PlanDestroy is called in its place when the object is destroyed for good. Only Prior is set.
	PlanDestroy func(ctx context.Context, p *planning.Planner[M])
	// Users names what uses the object, in the plan of a replacement.
	Users *Users[M]
	// TakesAlong refuses a deletion that would take other objects with it. The model must embed ForceModel.
	TakesAlong Casualties[M]

	// Search gives the type its list resource and its data sources.
	Search func(ctx context.Context, o *kit.Operation, s api.Search) ([]*T, error)
	// Label is what a list and a warning call an object that has no name, or whose name alone says too little.
	Label func(*T) string
	// Narrows holds the arguments of a search that no trait brings.
	Narrows listing.Narrowing

	// Import takes the place of the import by an ID or project/ID.
	Import func(ctx context.Context, o *kit.Operation, req resource.ImportStateRequest, resp *resource.ImportStateResponse)
	// Identity is set if the ID alone does not find the object.
	Identity *Identity[M, T]
	// Movers serve `moved` blocks from other types; see MoveFrom.
	Movers func(ctx context.Context) []resource.StateMover
	// Ungenerated arguments stay out of generated configuration, where they would pin what is better left to follow.
	Ungenerated []string
}

// Identity adds attributes to the ID in a resource's identity.
type Identity[M, T any] struct {
	// Attributes holds them all, the id included.
	Attributes map[string]identityschema.Attribute
	Set        func(ctx context.Context, identity *tfsdk.ResourceIdentity, m *M, object *T) diag.Diagnostics
}

// Type is a resource of the provider. Every *Definition is one.
type Type interface {
	Facts() Facts
	NewResource() resource.Resource
	// NewList returns nil if the type cannot be listed.
	NewList() list.ListResource
}

// Facts are the part of a definition that is the same for every model.
type Facts struct {
	Name        string
	Since       string
	Arguments   args.Table
	Commands    kit.Commands
	Ungenerated []string
	// OfTraits names the arguments that the traits answer for.
	OfTraits []string
}

// Facts returns them.
func (d *Definition[M, T]) Facts() Facts {
	facts := Facts{Name: d.Name, Since: d.Since, Arguments: d.Arguments, Commands: d.Commands, Ungenerated: d.Ungenerated, OfTraits: []string{"timeouts"}}
	if d.TakesAlong != nil {
		facts.Arguments = args.Join(d.Arguments, args.Table{forceArgument: {Edit: args.Local}})
	}
	for name := range d.traitAttributes() {
		facts.OfTraits = append(facts.OfTraits, name)
	}
	return facts
}

// NewResource returns the resource that runs the definition.
func (d *Definition[M, T]) NewResource() resource.Resource {
	return &defined[M, T]{Resource: Resource{Name: d.Name}, Definition: d}
}

// OwnLifeCycle is a Type that writes the Framework's methods itself, as the instance and the rule lists do.
// It plans with NewPlanner, and so shares the facts about arguments, the traits and the guards.
type OwnLifeCycle struct {
	Stated   Facts
	Resource func() resource.Resource
	// List may be nil.
	List func() list.ListResource
}

// Facts returns them.
func (t OwnLifeCycle) Facts() Facts { return t.Stated }

// NewResource returns the resource.
func (t OwnLifeCycle) NewResource() resource.Resource { return t.Resource() }

// NewList returns the list resource, if there is one.
func (t OwnLifeCycle) NewList() list.ListResource {
	if t.List == nil {
		return nil
	}
	return t.List()
}

// Domain is the types of one package under resources.
type Domain struct {
	Types []Type
}
