package lifecycle

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/identityschema"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/service/api"
)

// Resource is embedded by every resource. It supplies the name, the provider's
// data, the identity and import.
type Resource struct {
	*kit.Provider
	// Name is the type's name without the provider's prefix.
	Name string
}

// NativeResource is what every type that embeds Resource implements.
type NativeResource interface {
	resource.ResourceWithConfigure
	resource.ResourceWithIdentity
	resource.ResourceWithImportState
}

// Metadata names the type.
func (r *Resource) Metadata(_ context.Context, req resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_" + r.Name
	// A provisional ID gives way to the object's, and some types get a new ID from an edit.
	resp.ResourceBehavior.MutableIdentity = true
}

// Configure takes the provider's data.
func (r *Resource) Configure(_ context.Context, req resource.ConfigureRequest, _ *resource.ConfigureResponse) {
	r.Provider = kit.ProviderFrom(req.ProviderData)
}

// IdentitySchema identifies an object by its ID, which finds it in any project.
func (r *Resource) IdentitySchema(_ context.Context, _ resource.IdentitySchemaRequest, resp *resource.IdentitySchemaResponse) {
	resp.IdentitySchema = identityschema.Schema{Attributes: map[string]identityschema.Attribute{
		"id": identityschema.StringAttribute{RequiredForImport: true, Description: "The resource's `id`."},
	}}
}

// ImportState takes an identity, an ID or project/ID. Read fills in the rest.
func (r *Resource) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	project, id := "", strings.TrimSpace(req.ID)
	if req.ID == "" && req.Identity != nil {
		resp.Diagnostics.Append(req.Identity.GetAttribute(ctx, path.Root("id"), &id)...)
	} else if slash := strings.LastIndex(id, "/"); slash >= 0 {
		project, id = id[:slash], id[slash+1:]
	}
	if id == "" {
		resp.Diagnostics.AddError("Cannot import "+r.typeName(), fmt.Sprintf("Expected an ID or project/ID, got %q.", req.ID))
		return
	}
	if lower := strings.ToLower(id); api.IsID(lower) {
		id = lower
	}
	resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root("id"), id)...)
	if _, scoped := resp.State.Schema.GetAttributes()["project"]; scoped && project != "" {
		resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root("project"), project)...)
	}
}

func (r *Resource) typeName() string {
	return kit.ProviderName + "_" + r.Name
}

// MoveFrom returns the mover for `moved` blocks from another of the provider's types, which stands for the same object.
func MoveFrom[From, To any](ctx context.Context, source resource.Resource, convert func(From) To) resource.StateMover {
	var described resource.SchemaResponse
	source.Schema(ctx, resource.SchemaRequest{}, &described)
	move := func(ctx context.Context, req resource.MoveStateRequest, resp *resource.MoveStateResponse) {
		var from From
		if req.SourceTypeName == kit.TypeName(ctx, source) && req.SourceState != nil && !errs.Append(&resp.Diagnostics, req.SourceState.Get(ctx, &from)) {
			resp.Diagnostics.Append(resp.TargetState.Set(ctx, convert(from))...)
			kit.Identify(resp.TargetIdentity, idOf(resp.TargetState))
			resp.TargetPrivate = cmp.Or(req.SourcePrivate, resp.TargetPrivate)
		}
	}
	return resource.StateMover{SourceSchema: &described.Schema, StateMover: move}
}
