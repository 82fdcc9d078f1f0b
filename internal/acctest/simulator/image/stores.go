package image

import (
	"slices"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
	"terraform-provider-cloudstack/internal/acctest/simulator/infrastructure"
)

// StorePart ties images to the secondary storage that an administrator adds, which holds all those of its zone.
func StorePart() cloud.Part {
	const onStore = "imagestoreid:imagestore@4.19"
	filters := map[string]cloud.Filter{"imagestoreid": func(r *cloud.Request, t cloud.Object) bool {
		return slices.Contains(t.(*Template).Zones, cloud.Arg[cloud.Object](r, "imagestoreid").Row().Zone)
	}}
	return cloud.Part{
		Hooks: []cloud.Hook{
			infrastructure.StoreInService.Then(func(c *cloud.Cloud, z *cloud.Zone) {
				for _, t := range Templates.Where(c, func(t *Template) bool { return t.crossZones && !slices.Contains(t.Zones, z) }) {
					t.Zones = append(t.Zones, z)
				}
			}),
			infrastructure.StoredImages.AnsweredBy(func(c *cloud.Cloud, z *cloud.Zone) []*cloud.Record {
				return cloud.Each(Templates.Where(c, func(t *Template) bool { return !t.builtIn && !t.direct && slices.Contains(t.Zones, z) }), (*Template).Row)
			}),
		},
		Extensions: []cloud.Extension{
			{Command: "listTemplates", Params: onStore, Filters: filters},
			{Command: "listIsos", Params: onStore, Filters: filters},
			{Command: "deleteIso", Around: deleteISOCopy},
		},
	}
}

// deleteISOCopy takes an ISO that other zones have too from the one zone that the request names.
func deleteISOCopy(r *cloud.Request, deleteAll cloud.Handler) (cloud.Body, error) {
	t, err := ownTemplate(r)
	only := cloud.Arg[*cloud.Zone](r, "zoneid")
	if err != nil || only == nil || !t.IsISO() || len(cloud.Without(t.Zones, only)) == 0 || len(TemplateUsers.Ask(r, t)) > 0 {
		return deleteAll(r)
	}
	t.Zones = cloud.Without(t.Zones, only)
	return cloud.Success()
}
