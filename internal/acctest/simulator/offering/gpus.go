package offering

import (
	"reflect"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

// gpuCard is a model of GPU. No host of the simulator has one.
type gpuCard struct {
	cloud.Record
	pciFields
}

type pciFields struct {
	VendorID   string `json:"vendorid"`
	VendorName string `json:"vendorname"`
	DeviceID   string `json:"deviceid"`
	DeviceName string `json:"devicename"`
}

type vgpuProfile struct {
	cloud.Record
	card *gpuCard
	shareFields
}

type shareFields struct {
	Description string `json:"description,omitempty"`
	PerGPU      int    `json:"maxvgpuperphysicalgpu,omitempty"`
	VideoRAM    int    `json:"videoram,omitempty"`
	Heads       int    `json:"maxheads,omitempty"`
	Width       int    `json:"maxresolutionx,omitempty"`
	Height      int    `json:"maxresolutiony,omitempty"`
}

var (
	gpuCards     = cloud.NewTable[*gpuCard](&cloud.Kind{Name: "gpucard", Noun: "GPU card"})
	vgpuProfiles = cloud.NewTable[*vgpuProfile](&cloud.Kind{Name: "vgpuprofile", Noun: "vGPU profile"})
)

func gpuPart() cloud.Part {
	const share = " description maxvgpuperphysicalgpu:int videoram:int maxheads:int maxresolutionx:int maxresolutiony:int"
	commands := []cloud.Command{
		{Name: "listGpuCards", Params: cloud.PageParams + "id:gpucard vendorid deviceid", Run: listGPUCards},
		{Name: "createGpuCard", Params: "name! vendorid! vendorname! deviceid! devicename!", Run: createGPUCard},
		{Name: "updateGpuCard", Params: "id:gpucard! name vendorname devicename", Run: func(r *cloud.Request) (cloud.Body, error) {
			return cloud.Arg[*gpuCard](r, "id").edit(r)
		}},
		{Name: "deleteGpuCard", Params: "id:gpucard!", Run: func(r *cloud.Request) (cloud.Body, error) {
			card := cloud.Arg[*gpuCard](r, "id")
			gpuCards.Remove(r, card)
			return dropProfiles(r, func(p *vgpuProfile) bool { return p.card == card })
		}},
		{Name: "listVgpuProfiles", Params: cloud.PageParams + "id:vgpuprofile name gpucardid:gpucard", Run: listVGPUProfiles},
		{Name: "createVgpuProfile", Params: "gpucardid:gpucard! name!" + share, Run: createVGPUProfile},
		{Name: "updateVgpuProfile", Params: "id:vgpuprofile! name" + share, Run: func(r *cloud.Request) (cloud.Body, error) {
			return cloud.Arg[*vgpuProfile](r, "id").edit(r)
		}},
		{Name: "deleteVgpuProfile", Params: "id:vgpuprofile!", Run: func(r *cloud.Request) (cloud.Body, error) {
			doomed := cloud.Arg[*vgpuProfile](r, "id")
			return dropProfiles(r, func(p *vgpuProfile) bool { return p == doomed })
		}},
	}
	for i := range commands {
		commands[i].Since, commands[i].Admin = "4.21.0", true
	}
	return cloud.Part{
		Kinds: []*cloud.Kind{gpuCards.Kind, vgpuProfiles.Kind}, Commands: commands,
		Replies: cloud.Replies{"listGpuCards": reflect.TypeFor[gpuCardReply](), "listVgpuProfiles": reflect.TypeFor[vgpuProfileReply]()},
	}
}

type gpuCardReply struct {
	cloud.IdentityReply
	pciFields
}

func (c *gpuCard) reply() gpuCardReply { return gpuCardReply{c.Identity(), c.pciFields} }

func listGPUCards(r *cloud.Request) (cloud.Body, error) {
	return cloud.Listing[*gpuCard, gpuCardReply]{Key: "gpucard", Rows: gpuCards.All(r), Reply: (*gpuCard).reply, Fields: cloud.Fields[*gpuCard]{
		"vendorid": func(c *gpuCard) string { return c.VendorID },
		"deviceid": func(c *gpuCard) string { return c.DeviceID },
	}}.Answer(r)
}

func createGPUCard(r *cloud.Request) (cloud.Body, error) {
	vendor, device := r.Text("vendorid"), r.Text("deviceid")
	if gpuCards.Any(r, func(c *gpuCard) bool { return c.VendorID == vendor && c.DeviceID == device }) {
		return nil, cloud.APIError(cloud.CodeInternal, "Failed to create GPU card: GPU card with vendor ID %s and device ID %s already exists", vendor, device)
	}
	card := gpuCards.Insert(r, &gpuCard{pciFields: pciFields{VendorID: vendor, DeviceID: device}})
	vgpuProfiles.Insert(r, &vgpuProfile{cloud.Record{Name: "passthrough"}, card, shareFields{Description: "passthrough", PerGPU: 1}})
	return card.edit(r)
}

func (c *gpuCard) edit(r *cloud.Request) (cloud.Body, error) {
	r.SetText("name", &c.Name)
	r.SetText("vendorname", &c.VendorName)
	r.SetText("devicename", &c.DeviceName)
	return cloud.Wrap("gpucard", c.reply())
}

type vgpuProfileReply struct {
	cloud.IdentityReply
	pciFields
	shareFields
	CardID   string `json:"gpucardid"`
	CardName string `json:"gpucardname"`
}

func (p *vgpuProfile) reply() vgpuProfileReply {
	return vgpuProfileReply{p.Identity(), p.card.pciFields, p.shareFields, p.card.ID, p.card.Name}
}

func listVGPUProfiles(r *cloud.Request) (cloud.Body, error) {
	return cloud.Listing[*vgpuProfile, vgpuProfileReply]{
		Key: "vgpuprofile", Rows: vgpuProfiles.All(r), Reply: (*vgpuProfile).reply,
		Fields: cloud.Fields[*vgpuProfile]{"gpucardid": func(p *vgpuProfile) string { return p.card.ID }},
	}.Answer(r)
}

func createVGPUProfile(r *cloud.Request) (cloud.Body, error) {
	card := cloud.Arg[*gpuCard](r, "gpucardid")
	if vgpuProfiles.Any(r, func(p *vgpuProfile) bool { return p.card == card && p.Name == r.Text("name") }) {
		return nil, cloud.APIError(cloud.CodeInternal, "Failed to create vGPU profile: vGPU profile with name %s already exists", r.Text("name"))
	}
	return vgpuProfiles.Insert(r, &vgpuProfile{card: card}).edit(r)
}

func (p *vgpuProfile) edit(r *cloud.Request) (cloud.Body, error) {
	r.SetText("name", &p.Name)
	r.SetText("description", &p.Description)
	for name, number := range map[string]*int{
		"maxvgpuperphysicalgpu": &p.PerGPU, "videoram": &p.VideoRAM, "maxheads": &p.Heads, "maxresolutionx": &p.Width, "maxresolutiony": &p.Height,
	} {
		*number = r.IntegerOr(name, *number)
	}
	return cloud.Wrap("vgpuprofile", p.reply())
}

// dropProfiles takes their offerings along, as a foreign key of the database does.
func dropProfiles(r *cloud.Request, doomed func(*vgpuProfile) bool) (cloud.Body, error) {
	ServiceOfferings.Drop(r, func(o *Service) bool { return o.gpu != nil && doomed(o.gpu) })
	vgpuProfiles.Drop(r, doomed)
	return cloud.Success()
}
