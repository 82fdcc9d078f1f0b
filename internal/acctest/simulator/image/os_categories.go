package image

import (
	"reflect"
	"strings"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

type osCategory struct {
	cloud.Record
	featured, builtIn bool
	types             []*osEntry
}

var osCategories = cloud.NewTable[*osCategory](&cloud.Kind{Name: "oscategory", Noun: "OS category", KeepsRow: true})

func osCategoryPart() cloud.Part {
	const since = "4.21.0"
	return cloud.Part{
		Kinds: []*cloud.Kind{osCategories.Kind},
		Commands: []cloud.Command{
			{Name: "addOsCategory", Since: since, Admin: true, Params: "name! isfeatured:bool", Run: addOSCategory},
			{Name: "updateOsCategory", Since: since, Admin: true, Params: "id:oscategory! name isfeatured:bool", Run: updateOSCategory},
			{Name: "deleteOsCategory", Since: since, Admin: true, Params: "id:oscategory!", Run: deleteOSCategory},
			{Name: "listOsCategories", Params: cloud.PageParams + "id:oscategory name@3.0.1", Run: listOSCategories},
		},
		Replies: cloud.Replies{"listOsCategories": reflect.TypeFor[osCategoryReply]()},
		Stock:   stockOSCategories,
	}
}

type osCategoryReply struct {
	cloud.IdentityReply
	Featured *bool  `json:"isfeatured,omitempty"`
	Created  string `json:"created,omitempty"`
}

func describeOSCategory(r *cloud.Request, o *osCategory) osCategoryReply {
	reply := osCategoryReply{IdentityReply: o.Identity(), Featured: cloud.Newer(r.Cloud, "4.21", &o.featured)}
	if !o.builtIn {
		reply.Created = cloud.Stamp(o.Created)
	}
	return reply
}

func addOSCategory(r *cloud.Request) (cloud.Body, error) {
	added := osCategories.Insert(r, &osCategory{Record: cloud.Record{Name: r.Text("name")}, featured: r.Flag("isfeatured")})
	reply := describeOSCategory(r, added)
	reply.Created = ""
	return cloud.Wrap("oscategory", reply)
}

func updateOSCategory(r *cloud.Request) (cloud.Body, error) {
	o := cloud.Arg[*osCategory](r, "id")
	if strings.TrimSpace(r.Text("name")) != "" {
		o.Name = r.Text("name")
	}
	r.SetFlag("isfeatured", &o.featured)
	return cloud.Wrap("oscategory", describeOSCategory(r, o))
}

func deleteOSCategory(r *cloud.Request) (cloud.Body, error) {
	o := cloud.Arg[*osCategory](r, "id")
	if len(o.types) > 0 {
		return nil, cloud.Invalid("Unable to delete the OS category. %d guest OS exist for it.", len(o.types))
	}
	osCategories.Remove(r, o)
	return cloud.Success()
}

func listOSCategories(r *cloud.Request) (cloud.Body, error) {
	return cloud.Listing[*osCategory, osCategoryReply]{
		Key: "oscategory", Rows: osCategories.All(r), Reply: cloud.With(r, describeOSCategory),
		// Any part of the name matches.
		Fields: cloud.Fields[*osCategory]{"name": func(*osCategory) string { return r.Text("name") }},
		Keep:   func(o *osCategory) bool { return cloud.ContainsFold(o.Name, r.Text("name")) },
	}.Answer(r)
}
