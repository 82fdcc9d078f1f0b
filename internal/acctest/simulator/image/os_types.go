package image

import (
	"reflect"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

var OSTypes = cloud.NewTable[*cloud.Record](&cloud.Kind{Name: "ostype", Noun: "OS type", InstanceType: "GuestOs", KeepsRow: true, MissedByJob: true})

// osCommandsSince is the release that brought the commands which change OS types and their mappings.
const osCommandsSince = "4.4.0"

// osEntry is what a category holds about one of its OS types. Images and instances know only the record.
type osEntry struct {
	*cloud.Record
	category    *osCategory
	userDefined bool
}

// entryOf is nil for an OS type that was removed.
func entryOf(r *cloud.Request, os *cloud.Record) *osEntry {
	for _, category := range osCategories.All(r) {
		if entry := cloud.First(category.types, func(e *osEntry) bool { return e.Record == os }); entry != nil {
			return entry
		}
	}
	return nil
}

func osTypePart() cloud.Part {
	return cloud.Part{
		Kinds: []*cloud.Kind{OSTypes.Kind},
		Commands: []cloud.Command{
			{
				Name: "addGuestOs", Since: osCommandsSince, Admin: true, Class: "guest.AddGuestOsCmd", Begin: addOSType,
				Params: "oscategoryid:oscategory! osdisplayname! details:map",
			},
			{
				Name: "updateGuestOs", Since: osCommandsSince, Admin: true, Class: "guest.UpdateGuestOsCmd", Subject: "id", Run: updateOSType,
				Params: "id:ostype! osdisplayname!<4.21 details:map!<4.19 oscategoryid:oscategory@4.21.0",
			},
			{
				Name: "removeGuestOs", Since: osCommandsSince, Admin: true, Class: "guest.RemoveGuestOsCmd", Subject: "id",
				Params: "id:ostype!", TakesRemoved: true, Run: removeOSType,
			},
			{Name: "listOsTypes", Params: cloud.PageParams + "id:ostype description@3.0.1 oscategoryid:oscategory fordisplay:bool@4.18.1", Run: listOSTypes},
		},
		Replies: cloud.Replies{"listOsTypes": reflect.TypeFor[osTypeReply]()},
		Stock:   stockOSTypes,
	}
}

type osTypeReply struct {
	ID           string `json:"id"`
	Name         string `json:"name,omitempty"`
	Description  string `json:"description"`
	CategoryID   string `json:"oscategoryid"`
	CategoryName string `json:"oscategoryname,omitempty"`
	UserDefined  bool   `json:"isuserdefined"`
}

func describeOSType(r *cloud.Request, os *cloud.Record) osTypeReply {
	entry := entryOf(r, os)
	return osTypeReply{
		ID: os.ID, Name: cloud.Newer(r.Cloud, "4.19", os.Name), Description: os.Name, UserDefined: entry.userDefined,
		CategoryID: entry.category.ID, CategoryName: cloud.Newer(r.Cloud, "4.19", entry.category.Name),
	}
}

func checkOSNameFree(r *cloud.Request, name string) error {
	if OSTypes.Named(r, nil, name) != nil {
		return cloud.Invalid("The specified Guest OS name : %s already exists. Please specify a unique name", name)
	}
	return nil
}

func addOSType(r *cloud.Request) (cloud.Work, error) {
	if err := checkOSNameFree(r, r.Text("osdisplayname")); err != nil {
		return cloud.Work{}, err
	}
	os, category := OSTypes.Insert(r, &cloud.Record{Name: r.Text("osdisplayname")}), cloud.Arg[*osCategory](r, "oscategoryid")
	category.types = append(category.types, &osEntry{Record: os, category: category, userDefined: true})
	// The type stays, though the call fails.
	if !r.Has("details") && !r.Knows("4.19") {
		return cloud.Work{}, cloud.Uncaught("Internal error executing command")
	}
	reply := describeOSType(r, os)
	return cloud.Work{Created: os, Finish: func() (cloud.Body, error) { return cloud.Wrap("ostype", reply) }}, nil
}

func updateOSType(r *cloud.Request) (cloud.Body, error) {
	entry, name := entryOf(r, cloud.Arg[*cloud.Record](r, "id")), r.Text("osdisplayname")
	if !entry.userDefined && r.HasAny("osdisplayname", "details") {
		return nil, cloud.Invalid("Unable to modify system defined guest OS")
	}
	if name != "" && name != entry.Name {
		// The type's own name in another case counts as taken too.
		if err := checkOSNameFree(r, name); err != nil {
			return nil, err
		}
		entry.Name = name
	}
	if to := cloud.Arg[*osCategory](r, "oscategoryid"); to != nil {
		entry.category.types = cloud.Without(entry.category.types, entry)
		entry.category, to.types = to, append(to.types, entry)
	}
	return cloud.Wrap("ostype", describeOSType(r, entry.Record))
}

// removeOSType leaves images, instances and mappings as they are. A repeat succeeds.
func removeOSType(r *cloud.Request) (cloud.Body, error) {
	entry := entryOf(r, cloud.Arg[*cloud.Record](r, "id"))
	if entry == nil {
		return cloud.Success()
	}
	if !entry.userDefined {
		return nil, cloud.Invalid("Unable to remove system defined guest OS")
	}
	entry.category.types = cloud.Without(entry.category.types, entry)
	OSTypes.Remove(r, entry.Record)
	return cloud.Success()
}

// listOSTypes hides none.
func listOSTypes(r *cloud.Request) (cloud.Body, error) {
	return cloud.Listing[*cloud.Record, osTypeReply]{
		Key: "ostype", Rows: OSTypes.All(r), Reply: cloud.With(r, describeOSType),
		Fields: cloud.Fields[*cloud.Record]{"oscategoryid": func(os *cloud.Record) string { return entryOf(r, os).category.ID }},
		Keep: func(os *cloud.Record) bool {
			return cloud.ContainsFold(os.Name, r.Text("description")) && r.FlagOr("fordisplay", true)
		},
	}.Answer(r)
}
