package catalog

import (
	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
)

func ListISOs(filter string) api.Request {
	return api.Read(api.SDK.ISO.ListIsos, &cloudstack.ListIsosParams{}).With("isofilter", filter)
}

// The server keeps ISOs as templates, and describes them alike.
var ISOs = api.Finder[cloudstack.Template]{Kind: "ISO", List: ListISOs("executable")}

func ListTemplates(filter string) api.Request {
	return api.Read(api.SDK.Template.ListTemplates, api.SDK.Template.NewListTemplatesParams(filter))
}
