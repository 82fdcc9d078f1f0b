package datasources

import (
	"cmp"
	"context"
	"strconv"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"

	"terraform-provider-cloudstack/internal/service"
)

// NewTemplate returns the cloudstack_template data source.
func NewTemplate() datasource.DataSource {
	return newSingle("template", templates, "Finds a template.")
}

// NewTemplates returns the cloudstack_templates data source.
func NewTemplates() datasource.DataSource {
	return newPlural("templates", templates, "Lists templates, each once however many zones hold it.")
}

type template = cloudstack.Template

var templates = &kind[template]{
	noun:    "template",
	search:  searchTemplates,
	created: func(t *template) string { return t.Created },
	arguments: map[string]schema.Attribute{"template_filter": schema.StringAttribute{
		MarkdownDescription: "Which templates to search: `executable` (your own and public ones; the default), `self` (your own)," +
			" `selfexecutable` (those of them that are ready), `sharedexecutable` (granted to you), `featured`," +
			" `community` (public but not featured) or, for administrators, `all`.",
		Optional: true,
		Validators: []validator.String{stringvalidator.OneOf(
			"featured", "self", "selfexecutable", "shared", "sharedexecutable", "executable", "community", "all")},
	}},
	fields: []field[template]{
		text("id", "The ID.", func(t *template) string { return t.Id }),
		text("name", "The name.", func(t *template) string { return t.Name }),
		text("template_id", "The same as `id`.", func(t *template) string { return t.Id }),
		text("display_text", "The description.", func(t *template) string { return t.Displaytext }),
		text("format", "The image's format, such as `QCOW2`.", func(t *template) string { return t.Format }),
		text("hypervisor", "The hypervisor.", func(t *template) string { return t.Hypervisor }),
		text("arch", "The CPU architecture, if the server says.", func(t *template) string { return t.Arch }),
		text("os_type", "The description of the guest OS type.", func(t *template) string { return t.Ostypename }),
		text("url", "Where the image was downloaded from, if the server says.", func(t *template) string { return t.Url }),
		text("size", "The size in bytes.", func(t *template) string { return strconv.FormatInt(t.Size, 10) }),
		flag("is_dynamically_scalable", "Whether a running machine can be resized.", func(t *template) bool { return t.Isdynamicallyscalable }),
		flag("is_extractable", "Whether the image may be downloaded.", func(t *template) bool { return t.Isextractable }),
		flag("is_featured", "Whether the template is featured.", func(t *template) bool { return t.Isfeatured }),
		flag("is_public", "Whether every account may use it.", func(t *template) bool { return t.Ispublic }),
		flag("is_ready", "Whether the download is complete.", func(t *template) bool { return t.Isready }),
		flag("password_enabled", "Whether the image takes its password from the cloud.", func(t *template) bool { return t.Passwordenabled }),
		flag("for_cks", "Whether Kubernetes clusters may use it.", func(t *template) bool { return t.Forcks }),
		objects("userdata_link", "The registered user data that its machines receive, if any.", linked,
			text("userdata_id", "The ID of the user data.", func(t *template) string { return t.Userdataid }),
			text("userdata_name", "The name of the user data.", func(t *template) string { return t.Userdataname }),
			text("userdata_params", "Its variables, joined by commas.", func(t *template) string { return t.Userdataparams }),
			text("userdata_policy", "`ALLOWOVERRIDE`, `APPEND` or `DENYOVERRIDE`.", func(t *template) string { return t.Userdatapolicy }),
		),
		text("zone", "The name of a zone that holds it.", func(t *template) string { return t.Zonename }),
		text("zone_id", "The ID of a zone that holds it.", func(t *template) string { return t.Zoneid }),
		flag("cross_zones", "Whether it is in all zones.", func(t *template) bool { return t.CrossZones }),
		text("created", "When it was created.", func(t *template) string { return t.Created }),
		text("project", "The name of the owning project.", func(t *template) string { return t.Project }),
		text("project_id", "The ID of the owning project.", func(t *template) string { return t.Projectid }),
		text("account", "The owning account.", func(t *template) string { return t.Account }),
		tags("tags", func(t *template) []cloudstack.Tags { return t.Tags }),
		tags("tags_all", func(t *template) []cloudstack.Tags { return t.Tags }),
	},
}

func searchTemplates(ctx context.Context, c *service.Client, q query) ([]*template, error) {
	// 0.6.0 searched all accounts for this type alone.
	q.AllAccounts = true
	return c.SearchTemplates(ctx, q.Search, q.templates())
}

func (q query) templates() string {
	return cmp.Or(q.templateFilter, "executable")
}

func linked(t *template) []template {
	if t.Userdataid == "" {
		return nil
	}
	return []template{*t}
}
