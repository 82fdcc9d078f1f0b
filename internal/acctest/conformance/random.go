package main

import (
	"context"
	"crypto/rand"
	"encoding/base64"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/int64planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
)

// randomArgument makes this program serve the one resource of hashicorp/random that a legacy test
// takes its oversized user data from, so that the run needs no registry.
const randomArgument = "serve-random"

func serveRandom(ctx context.Context) error {
	return providerserver.Serve(ctx, func() provider.Provider { return randomProvider{} },
		providerserver.ServeOpts{Address: "registry.terraform.io/hashicorp/random"})
}

type randomProvider struct{}

func (randomProvider) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName = "random"
}

func (randomProvider) Schema(context.Context, provider.SchemaRequest, *provider.SchemaResponse) {}

func (randomProvider) Configure(context.Context, provider.ConfigureRequest, *provider.ConfigureResponse) {
}

func (randomProvider) DataSources(context.Context) []func() datasource.DataSource { return nil }

func (randomProvider) Resources(context.Context) []func() resource.Resource {
	return []func() resource.Resource{func() resource.Resource { return randomBytes{} }}
}

// randomBytes lives in state alone, so only its creation does anything.
type randomBytes struct{}

func (randomBytes) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = "random_bytes"
}

func (randomBytes) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema.Attributes = map[string]schema.Attribute{
		"length": schema.Int64Attribute{Required: true, PlanModifiers: []planmodifier.Int64{int64planmodifier.RequiresReplace()}},
		"base64": schema.StringAttribute{Computed: true, Sensitive: true},
	}
}

func (randomBytes) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var length int64
	resp.Diagnostics.Append(req.Plan.GetAttribute(ctx, path.Root("length"), &length)...)
	data := make([]byte, length)
	rand.Read(data)
	resp.State.Raw = req.Plan.Raw
	resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root("base64"), base64.StdEncoding.EncodeToString(data))...)
}

func (randomBytes) Read(context.Context, resource.ReadRequest, *resource.ReadResponse) {}

func (randomBytes) Update(context.Context, resource.UpdateRequest, *resource.UpdateResponse) {}

func (randomBytes) Delete(context.Context, resource.DeleteRequest, *resource.DeleteResponse) {}
