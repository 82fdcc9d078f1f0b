package datasources

import (
	"context"
	"strconv"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/datasources/lookup"
	"terraform-provider-cloudstack/internal/service"
)

type template = cloudstack.Template

var templates = &lookup.Kind[template]{
	Name:      "template",
	Finds:     "Finds a template.",
	Lists:     "Lists templates, each once however many zones hold it.",
	Spelt:     true,
	Noun:      "template",
	Search:    searchTemplates,
	Searched:  imagesSearched("template_filter"),
	Created:   func(t *template) string { return t.Created },
	Arguments: imageFilter("template_filter", "templates"),
	Fields: []lookup.Field[template]{
		lookup.String("id", "ID of the template.", func(t *template) string { return t.Id }),
		lookup.String("name", "Name of the template.", func(t *template) string { return t.Name }),
		lookup.String("template_id", "The same as `id`.", func(t *template) string { return t.Id }),
		lookup.String("display_text", "Description of the template.", func(t *template) string { return t.Displaytext }),
		lookup.String("format", "The image's format, such as `QCOW2`.", func(t *template) string { return t.Format }),
		lookup.String("hypervisor", "The hypervisor.", func(t *template) string { return t.Hypervisor }),
		lookup.String("arch", "The CPU architecture, if the server says.", func(t *template) string { return t.Arch }),
		lookup.String("os_type", "The description of the guest OS type.", func(t *template) string { return t.Ostypename }),
		lookup.String("url", "Where the image was downloaded from, if the server says.", func(t *template) string { return t.Url }),
		lookup.String("size", "The size in bytes.", func(t *template) string { return strconv.FormatInt(t.Size, 10) }),
		lookup.Bool("is_dynamically_scalable", "Whether a running instance can be resized.", func(t *template) bool { return t.Isdynamicallyscalable }),
		lookup.Bool("is_extractable", "Whether the image may be downloaded.", func(t *template) bool { return t.Isextractable }),
		lookup.Bool("is_featured", "Whether the template is featured.", func(t *template) bool { return t.Isfeatured }),
		lookup.Bool("is_public", "Whether every account may use it.", func(t *template) bool { return t.Ispublic }),
		lookup.Bool("is_ready", "Whether the download is complete.", func(t *template) bool { return t.Isready }),
		lookup.Bool("password_enabled", "Whether the image takes its password from the cloud.", func(t *template) bool { return t.Passwordenabled }),
		lookup.Bool("for_cks", "Whether Kubernetes clusters may use it.", func(t *template) bool { return t.Forcks }),
		lookup.Objects("userdata_link", "The registered user data that its instances receive, if any.", linked,
			lookup.String("userdata_id", "The ID of the user data.", func(t *template) string { return t.Userdataid }),
			lookup.String("userdata_name", "The name of the user data.", func(t *template) string { return t.Userdataname }),
			lookup.String("userdata_params", "Its variables, joined by commas.", func(t *template) string { return t.Userdataparams }),
			lookup.String("userdata_policy", "`ALLOWOVERRIDE`, `APPEND` or `DENYOVERRIDE`.", func(t *template) string { return t.Userdatapolicy }),
		),
		lookup.String("zone", "The name of a zone that holds it.", func(t *template) string { return t.Zonename }),
		lookup.String("zone_id", "The ID of a zone that holds it.", func(t *template) string { return t.Zoneid }),
		lookup.Bool("cross_zones", "Whether it is in all zones.", func(t *template) bool { return t.CrossZones }),
		lookup.String("created", "When it was created.", func(t *template) string { return t.Created }),
		lookup.String("project", "The name of the owning project.", func(t *template) string { return t.Project }),
		lookup.String("project_id", "The ID of the owning project.", func(t *template) string { return t.Projectid }),
		lookup.String("account", "The owning account.", func(t *template) string { return t.Account }),
		lookup.Tags("tags", func(t *template) []cloudstack.Tags { return t.Tags }),
		lookup.Tags("tags_all", func(t *template) []cloudstack.Tags { return t.Tags }),
	},
}

func searchTemplates(ctx context.Context, c *service.Client, q lookup.Query) ([]*template, error) {
	filter := q.Given("template_filter")
	// 0.6.0, which demanded a filter, searched all accounts for this type alone.
	q.AllAccounts = q.AllAccounts || filter != ""
	return searchImages(ctx, c.Images.SearchTemplates, q.Search, filter)
}

func linked(t *template) []template {
	if t.Userdataid == "" {
		return nil
	}
	return []template{*t}
}
