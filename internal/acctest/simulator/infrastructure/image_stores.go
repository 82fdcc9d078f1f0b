package infrastructure

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

// imageStore is secondary storage. A zone's images are on its last one, unless the zone is of the inventory, whose stores are not listed.
type imageStore struct {
	cloud.Record
	provider, url string
	readOnly      bool
}

var imageStores = cloud.NewTable[*imageStore](&cloud.Kind{Name: "imagestore", Noun: "secondary storage", KeepsRow: true})

// StoreInService is raised for a zone whose system VM has started, which copies the images for all zones to its store.
const StoreInService cloud.Event[*cloud.Zone] = "secondary storage in service"

// StoredImages finds a zone's templates and ISOs, but for those that come with the server.
const StoredImages cloud.Query[*cloud.Zone, *cloud.Record] = "images of a zone"

func imageStorePart() cloud.Part {
	return cloud.Part{
		Kinds: []*cloud.Kind{imageStores.Kind},
		Commands: []cloud.Command{
			{Name: "listImageStores", Since: "4.2.0", Admin: true, Params: placeParams + "id:imagestore", Run: func(r *cloud.Request) (cloud.Body, error) {
				return cloud.Listing[*imageStore, imageStoreReply]{Key: "imagestore", Rows: imageStores.All(r), Reply: (*imageStore).reply}.Answer(r)
			}},
			{Name: "addImageStore", Since: "4.2.0", Admin: true, Params: "provider! name url#2048 zoneid:zone details:map", Run: addImageStore},
			{Name: "updateImageStore", Since: "4.15.0", Admin: true, Params: "id:imagestore! name@4.19.1 readonly:bool", Run: updateImageStore},
			{Name: "deleteImageStore", Since: "4.2.0", Admin: true, Params: "id:imagestore!", Run: deleteImageStore},
		},
		Replies: cloud.Replies{"listImageStores": reflect.TypeFor[imageStoreReply]()},
	}
}

type imageStoreReply struct {
	cloud.IdentityReply
	cloud.ZoneFields
	Provider string `json:"providername"`
	URL      string `json:"url"`
	ReadOnly bool   `json:"readonly"`
}

func (s *imageStore) reply() imageStoreReply {
	return imageStoreReply{s.Identity(), s.Zone.Fields(), s.provider, s.url, s.readOnly}
}

func addImageStore(r *cloud.Request) (cloud.Body, error) {
	s := &imageStore{
		Record:   cloud.Record{Name: cmp.Or(r.Text("name"), r.Text("url")), Zone: cloud.Arg[*cloud.Zone](r, "zoneid")},
		provider: r.Text("provider"), url: r.Text("url"),
	}
	switch {
	case imageStores.Named(r, nil, s.Name) != nil:
		return nil, cloud.Invalid("The image store with name %s already exists, try creating with another name", s.Name)
	case imageStores.Any(r, func(other *imageStore) bool { return !strings.EqualFold(other.provider, s.provider) }):
		return nil, cloud.Invalid("You can only add new image stores from the same provider")
	}
	return cloud.Wrap("imagestore", imageStores.Insert(r, s).reply())
}

func updateImageStore(r *cloud.Request) (cloud.Body, error) {
	s := cloud.Arg[*imageStore](r, "id")
	s.Name = cmp.Or(r.Text("name"), s.Name)
	r.SetFlag("readonly", &s.readOnly)
	return cloud.Wrap("imagestore", s.reply())
}

func deleteImageStore(r *cloud.Request) (cloud.Body, error) {
	s := cloud.Arg[*imageStore](r, "id")
	last := s.Zone != nil && !slices.Contains([]string{MainZone, SecurityGroupZone, BasicZone}, s.Zone.Name) &&
		!imageStores.Any(r, func(other *imageStore) bool { return other != s && other.Zone == s.Zone })
	if last && len(StoredImages.Ask(r, s.Zone)) > 0 {
		return nil, cloud.Invalid("Cannot delete image store with active Templates backup!")
	}
	imageStores.Remove(r, s)
	return cloud.Success()
}
