package autoscale

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
	"terraform-provider-cloudstack/internal/acctest/simulator/image"
	"terraform-provider-cloudstack/internal/acctest/simulator/instance"
	"terraform-provider-cloudstack/internal/acctest/simulator/offering"
)

type profile struct {
	cloud.Record
	offering                    *offering.Service
	template                    *image.Template
	grace                       int
	deployParams, counterParams map[string]string
	userID                      string
	userData                    instance.UserData
	hidden                      bool
	details                     map[string]string
}

var profiles = cloud.NewTable[*profile](kind("autoscaleprofile", "AutoScale Vm Profile", "AutoScaleVmProfile"))

var deployKeys = []string{
	"rootdisksize", "diskofferingid", "disksize", "securitygroupids", "overridediskofferingid", "keypairs", "affinitygroupids", "networkids",
}

func profilePart() cloud.Part {
	const params = ` autoscaleuserid:user counterparam:map expungevmgraceperiod:int fordisplay:bool^@4.4 userdata@4.18.0#1048576
		userdataid:userdata@4.18.1 userdatadetails:map@4.18.1 `
	return cloud.Part{
		Kinds: []*cloud.Kind{profiles.Kind},
		Commands: []cloud.Command{
			{Name: "createAutoScaleVmProfile", Class: "autoscale.CreateAutoScaleVmProfileCmd", Begin: createProfile,
				Params: cloud.OwnerParams + params + "zoneid:zone! serviceofferingid:offering! templateid:template! otherdeployparams:map"},
			{Name: "updateAutoScaleVmProfile", Class: "autoscale.UpdateAutoScaleVmProfileCmd", Subject: "id", Run: updateProfile,
				Params: params + "id:autoscaleprofile! serviceofferingid:offering@4.18.0 templateid:template otherdeployparams:map@4.18.0"},
			{Name: "deleteAutoScaleVmProfile", Class: "autoscale.DeleteAutoScaleVmProfileCmd", Subject: "id", Params: "id:autoscaleprofile!", Run: deleteProfile},
			{Name: "listAutoScaleVmProfiles", Params: cloud.ScopeParams + "id:autoscaleprofile templateid:template fordisplay:bool^@4.4",
				Run: func(r *cloud.Request) (cloud.Body, error) {
					return cloud.Listing[*profile, profileReply]{
						Key: "autoscalevmprofile", Rows: cloud.NewestFirst(profiles.All(r)), Reply: (*profile).reply, Scope: cloud.ByOwner,
						Keep:   func(p *profile) bool { return shown(r, p.hidden) },
						Fields: cloud.Fields[*profile]{"templateid": func(p *profile) string { return p.template.ID }},
					}.Answer(r)
				}},
		},
		Replies: cloud.Replies{"listAutoScaleVmProfiles": reflect.TypeFor[profileFields]()},
	}
}

// shown follows fordisplay, which a list takes to be true unless a root admin says otherwise.
func shown(r *cloud.Request, hidden bool) bool { return r.FlagOr("fordisplay", true) != hidden }

// profileFields never has fordisplay, nor any name.
type profileFields struct {
	cloud.OwnerFields
	ID           string            `json:"id"`
	ZoneID       string            `json:"zoneid"`
	OfferingID   string            `json:"serviceofferingid"`
	TemplateID   string            `json:"templateid"`
	Grace        int               `json:"expungevmgraceperiod"`
	DeployParams map[string]string `json:"otherdeployparams"`
	UserID       string            `json:"autoscaleuserid,omitempty"`
	UserData     string            `json:"userdata,omitempty"`
	UserDataID   string            `json:"userdataid,omitempty"`
	Variables    string            `json:"userdatadetails,omitempty"`
}

type profileReply struct {
	profileFields
	CounterParams map[string]string `json:"counterparam"` // AutoScaleVmProfileResponse has it, and does not describe it
}

func (p *profile) reply() profileReply {
	return profileReply{profileFields{
		p.Owner.Fields(), p.ID, p.Zone.ID, p.offering.ID, p.template.ID, p.grace, p.deployParams, p.userID,
		p.userData.Content, cloud.IDOf(p.userData.Registered), p.userData.Details,
	}, p.counterParams}
}

// namedValues reads a map as the server does, which stores it as a=b&c=d.
func namedValues(r *cloud.Request, name string, absent map[string]string) map[string]string {
	if !r.Has(name) {
		return absent
	}
	var words []string
	for _, entry := range r.Entries(name) {
		words = append(words, strings.Split(strings.ReplaceAll(cmp.Or(entry["name"], "null")+"="+entry["value"], "&", "="), "=")...)
	}
	values := map[string]string{}
	for i := 0; i+1 < len(words); i += 2 {
		values[words[i]] = words[i+1]
	}
	return values
}

func (p *profile) configure(r *cloud.Request) (err error) {
	p.offering, p.template = cmp.Or(cloud.Arg[*offering.Service](r, "serviceofferingid"), p.offering),
		cmp.Or(cloud.Arg[*image.Template](r, "templateid"), p.template)
	p.grace, p.hidden = r.IntegerOr("expungevmgraceperiod", p.grace), !r.FlagOr("fordisplay", !p.hidden)
	p.deployParams, p.counterParams = namedValues(r, "otherdeployparams", p.deployParams), namedValues(r, "counterparam", p.counterParams)
	r.SetText("autoscaleuserid", &p.userID)
	for key := range p.deployParams {
		if !slices.Contains(deployKeys, key) {
			return cloud.Invalid("Unsupported otherdeployparams key: %s. Supported values are %v", key, deployKeys)
		}
	}
	if p.offering.Custom() {
		return cloud.Invalid("Unable to use dynamic service offering in AutoScale vm profile")
	}
	// Nothing takes user data away again.
	if r.Text("userdata") != "" || r.Has("userdataid") {
		p.userData, err = instance.RequestedUserData(r, p.template)
	}
	return err
}

func createProfile(r *cloud.Request) (cloud.Work, error) {
	owner, err := r.Owner()
	p := &profile{
		Record: cloud.Record{Owner: owner, Zone: cloud.Arg[*cloud.Zone](r, "zoneid")}, grace: 120,
		deployParams: map[string]string{}, counterParams: map[string]string{}, details: map[string]string{},
	}
	if err := cmp.Or(err, p.configure(r)); err != nil {
		return cloud.Work{}, err
	}
	return created(profiles.Insert(r, p), "autoscalevmprofile", p.reply)
}

func updateProfile(r *cloud.Request) (cloud.Body, error) {
	p := cloud.Arg[*profile](r, "id")
	next := *p
	if err := next.configure(r); err != nil {
		return nil, err
	}
	physical := r.HasAny("templateid", "autoscaleuserid", "counterparam", "otherdeployparams", "expungevmgraceperiod", "userdata", "userdataid")
	if physical && groups.Any(r, func(g *group) bool { return g.profile == p && g.state != disabled }) {
		return nil, cloud.Invalid("The AutoScale Vm Profile can be updated only if the Vm Group it is associated with is disabled in state")
	}
	*p = next
	return cloud.Wrap("autoscalevmprofile", p.reply())
}

func deleteProfile(r *cloud.Request) (cloud.Body, error) {
	p := cloud.Arg[*profile](r, "id")
	if groups.Any(r, func(g *group) bool { return g.profile == p }) {
		return nil, cloud.Invalid("Cannot delete AutoScale Vm Profile when it is in use by one more vm groups")
	}
	profiles.Remove(r, p)
	return cloud.Success()
}
