package ephemeral

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/ephemeral"
	"github.com/hashicorp/terraform-plugin-framework/ephemeral/schema"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/service/image"
)

// downloadLink is the link to a template, an ISO or a volume.
type downloadLink struct {
	base
	// argument holds the ID of the object, which messages call noun.
	argument, noun string
	// terms says what the server demands, and what the link costs.
	terms string
	link  func(ctx context.Context, p *kit.Provider, id string) (string, error)
}

// NewTemplateDownloadLink returns the cloudstack_template_download_link ephemeral resource.
func NewTemplateDownloadLink() ephemeral.EphemeralResource {
	return imageLink("template", image.Templates)
}

// NewISODownloadLink returns the cloudstack_iso_download_link ephemeral resource.
func NewISODownloadLink() ephemeral.EphemeralResource { return imageLink("iso", image.ISOs) }

func imageLink(name string, kind *image.Kind) *downloadLink {
	return &downloadLink{
		base: base{name: name + "_download_link"}, argument: name + "_id", noun: kind.String(),
		terms: "The " + kind.String() + " needs `is_extractable = true`, unless a root administrator asks." +
			" Nothing is copied, and a link that is still valid is reused.",
		link: func(ctx context.Context, p *kit.Provider, id string) (string, error) {
			return p.Client.Images.DownloadLink(ctx, kind, id)
		},
	}
}

// NewVolumeDownloadLink returns the cloudstack_volume_download_link ephemeral resource.
func NewVolumeDownloadLink() ephemeral.EphemeralResource {
	return &downloadLink{
		base: base{name: "volume_download_link"}, argument: "volume_id", noun: "volume",
		terms: "The server first copies the whole volume to secondary storage, which can take long, unless it has a link from after the volume's last use." +
			" The volume must have been attached once, must not be encrypted, and must be detached or on a stopped instance." +
			" The template of a root disk needs `is_extractable = true`, unless a root administrator asks.",
		link: func(ctx context.Context, p *kit.Provider, id string) (string, error) {
			volume, err := p.Client.Storage.Volume(ctx, p.DefaultProject.ValueString(), id)
			if err != nil {
				return "", err
			}
			return p.Client.Images.VolumeDownloadLink(ctx, volume)
		},
	}
}

func (e *downloadLink) Schema(_ context.Context, _ ephemeral.SchemaRequest, resp *ephemeral.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "A link from which the " + e.noun + " can be downloaded. " + e.terms + "\n\n" +
			"Anyone who has the link can use it, without keys. It cannot be revoked, and lasts for `extract.url.expiration.interval`, four hours by default," +
			" and until the server's next clean-up. The server may record it in its events." +
			" Terraform opens an ephemeral resource in every plan as well as in the apply: `enabled = terraform.applying` keeps plans from asking for a link.",
		Attributes: map[string]schema.Attribute{
			e.argument: requiredID("The ID of the " + e.noun + "."),
			"enabled":  schema.BoolAttribute{MarkdownDescription: "Whether to ask the server for the link. Defaults to `true`.", Optional: true},
			"url":      secret("The link. It is empty if `enabled` is `false`."),
		},
	}
}

// Open goes by paths, since the name of the ID's argument differs.
func (e *downloadLink) Open(ctx context.Context, req ephemeral.OpenRequest, resp *ephemeral.OpenResponse) {
	id := kit.Argument[types.String](ctx, req.Config, &resp.Diagnostics, e.argument)
	enabled := kit.Argument[types.Bool](ctx, req.Config, &resp.Diagnostics, "enabled")
	if resp.Diagnostics.HasError() {
		return
	}
	var link string
	var err error
	if enabled.IsNull() || enabled.ValueBool() {
		link, err = e.link(ctx, e.Provider, id.ValueString())
	}
	if !errs.Add(&resp.Diagnostics, "Cannot get a link to the "+e.noun, errs.OnAttribute(e.argument, err)) {
		resp.Diagnostics.Append(resp.Result.SetAttribute(ctx, path.Root("url"), link)...)
	}
}
