package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework-validators/float64validator"
	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework-validators/listvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/setvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/validate"
)

type model struct {
	APIURL            types.String  `tfsdk:"api_url"`
	APIKey            types.String  `tfsdk:"api_key"`
	SecretKey         types.String  `tfsdk:"secret_key"`
	Config            types.String  `tfsdk:"config"`
	Profile           types.String  `tfsdk:"profile"`
	HTTPGetOnly       types.Bool    `tfsdk:"http_get_only"`
	Timeout           types.Int64   `tfsdk:"timeout"`
	Insecure          types.Bool    `tfsdk:"insecure"`
	CAFile            types.String  `tfsdk:"ca_file"`
	MaxRetries        types.Int64   `tfsdk:"max_retries"`
	RequestsPerSecond types.Float64 `tfsdk:"requests_per_second"`
	Project           types.String  `tfsdk:"project"`
	Zone              types.String  `tfsdk:"zone"`
	AllowedAccounts   types.Set     `tfsdk:"allowed_account_ids"`
	DefaultTags       types.List    `tfsdk:"default_tags"`
	IgnoreTags        types.List    `tfsdk:"ignore_tags"`
}

func (p *cloudStack) Schema(_ context.Context, _ provider.SchemaRequest, resp *provider.SchemaResponse) {
	notWithFile := []validator.String{stringvalidator.ConflictsWith(path.MatchRoot("config"), path.MatchRoot("profile"))}
	resp.Schema = schema.Schema{
		MarkdownDescription: "Manages Apache CloudStack 4.18 and later.",
		Attributes: map[string]schema.Attribute{
			"allowed_account_ids": schema.SetAttribute{
				MarkdownDescription: "The IDs of the accounts whose keys may be used. With any other keys, the provider stops before it reads or changes anything." +
					" The data source `cloudstack_caller_identity` shows the ID.",
				ElementType: types.StringType, Optional: true,
			},
			"api_url": schema.StringAttribute{
				MarkdownDescription: "The API's address, normally ending in `/client/api`. Defaults to `CLOUDSTACK_API_URL`.",
				Optional:            true, Validators: notWithFile,
			},
			"api_key": schema.StringAttribute{
				MarkdownDescription: "The user's API key. Defaults to `CLOUDSTACK_API_KEY`.",
				Optional:            true, Sensitive: true, Validators: notWithFile,
			},
			"secret_key": schema.StringAttribute{
				MarkdownDescription: "The user's secret key. Defaults to `CLOUDSTACK_SECRET_KEY`.",
				Optional:            true, Sensitive: true, Validators: notWithFile,
			},
			"config": schema.StringAttribute{
				MarkdownDescription: "A CloudMonkey file to take the address and keys from, such as `~/.cmk/config`. It overrides the environment variables.",
				Optional:            true,
			},
			"profile": schema.StringAttribute{
				MarkdownDescription: "The profile in `config`. Defaults to the one that the file itself selects.",
				Optional:            true,
			},
			"http_get_only": schema.BoolAttribute{
				MarkdownDescription: "Sends every request by GET, which limits user data to 4,096 base64 characters. Defaults to `CLOUDSTACK_HTTP_GET_ONLY`, or false.",
				Optional:            true,
			},
			"timeout": schema.Int64Attribute{
				MarkdownDescription: "Seconds to wait for a job, where a resource has no `timeouts`." +
					" Defaults to `CLOUDSTACK_TIMEOUT`, or to the type's own limit, which is 900 for most.",
				Optional: true, Validators: []validator.Int64{int64validator.AtLeast(0)},
			},
			"insecure": schema.BoolAttribute{
				MarkdownDescription: "Skips the check of the server's TLS certificate. Defaults to `CLOUDSTACK_INSECURE`, or false.",
				Optional:            true,
			},
			"ca_file": schema.StringAttribute{
				MarkdownDescription: "A PEM file of certificate authorities to trust beside the system's. Defaults to `CLOUDSTACK_CA_FILE`.",
				Optional:            true,
			},
			"max_retries": schema.Int64Attribute{
				MarkdownDescription: "How often a request is repeated after a temporary fault. Defaults to 7, which gives up on a dead endpoint within 30 seconds.",
				Optional:            true, Validators: []validator.Int64{int64validator.Between(0, 1000)},
			},
			"requests_per_second": schema.Float64Attribute{
				MarkdownDescription: "The most requests to send in a second. Unlimited when omitted or 0.",
				Optional:            true, Validators: []validator.Float64{float64validator.AtLeast(0)},
			},
			"project": schema.StringAttribute{
				MarkdownDescription: "The name or ID of the project for resources that name none. It applies at creation, and never moves an object.",
				Optional:            true,
			},
			"zone": schema.StringAttribute{
				MarkdownDescription: "The name or ID of the zone for resources that name none. It applies at creation, and never moves an object.",
				Optional:            true,
			},
		},
		Blocks: map[string]schema.Block{
			"default_tags": schema.ListNestedBlock{
				MarkdownDescription: "Tags for every resource that has `tags`. A resource's own tag of the same key wins.",
				Validators:          []validator.List{listvalidator.SizeAtMost(1)},
				NestedObject: schema.NestedBlockObject{Attributes: map[string]schema.Attribute{
					"tags": schema.MapAttribute{
						MarkdownDescription: "The tags.",
						ElementType:         types.StringType, Optional: true, Validators: validate.Tags(),
					},
				}},
			},
			"ignore_tags": schema.ListNestedBlock{
				MarkdownDescription: "Tags that something else manages. Resources neither show them in `tags` and `tags_all`, nor remove them.",
				Validators:          []validator.List{listvalidator.SizeAtMost(1)},
				NestedObject: schema.NestedBlockObject{Attributes: map[string]schema.Attribute{
					"keys":         tagKeys("The keys to ignore."),
					"key_prefixes": tagKeys("The beginnings of further keys to ignore."),
				}},
			},
		},
	}
}

func tagKeys(description string) schema.SetAttribute {
	return schema.SetAttribute{
		MarkdownDescription: description, ElementType: types.StringType, Optional: true,
		Validators: []validator.Set{setvalidator.NoNullValues(), setvalidator.ValueStringsAre(validate.NotEmpty)},
	}
}
