package settings

import (
	"cmp"
	"encoding/json"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

type customAction struct {
	cloud.Record
	extension        *extension
	enabled          bool
	timeout          int
	roleTypes        []string
	success, failure string
	details          map[string]string
	parameters       []actionParameter
}

type actionParameter struct {
	Name     string            `json:"name"`
	Type     string            `json:"type"`
	Format   string            `json:"validationformat"`
	Options  []json.RawMessage `json:"valueoptions,omitempty"`
	Required bool              `json:"required"`
}

var (
	customActions = cloud.NewTable[*customAction](&cloud.Kind{Name: "customaction", Noun: "custom action", KeepsRow: true})
	actionName    = regexp.MustCompile(`^[a-zA-Z0-9 _-]+$`)
)

func customActionPart() cloud.Part {
	const shared = " description enabled:bool timeout:int allowedroletypes:list successmessage errormessage details:map parameters:map "
	return cloud.Part{
		Kinds: []*cloud.Kind{customActions.Kind},
		Commands: []cloud.Command{
			{Name: "listCustomActions", Since: extensionsSince, Params: cloud.PageParams + "id:customaction name extensionid:extension", Run: listCustomActions},
			{Name: "addCustomAction", Since: extensionsSince, Admin: true, Params: shared + "extensionid:extension! name!", Run: addCustomAction},
			{Name: "updateCustomAction", Since: extensionsSince, Admin: true, TakesRemoved: true, Run: updateCustomAction,
				Params: shared + "id:customaction! cleanupdetails:bool cleanupparameters:bool"},
			{Name: "deleteCustomAction", Since: extensionsSince, Admin: true, Params: "id:customaction", Run: deleteCustomAction},
			{Name: "runCustomAction", Since: extensionsSince, Class: "extensions.RunCustomActionCmd", Run: runCustomAction,
				Params: "customactionid:customaction! resourceid! parameters:map"},
		},
		Replies: cloud.Replies{"listCustomActions": reflect.TypeFor[customActionReply]()},
	}
}

type customActionReply struct {
	cloud.IdentityReply
	Description  string            `json:"description,omitempty"`
	ExtensionID  string            `json:"extensionid"`
	ResourceType string            `json:"resourcetype"`
	Enabled      bool              `json:"enabled"`
	Timeout      int               `json:"timeout"`
	RoleTypes    []string          `json:"allowedroletypes"`
	Success      string            `json:"successmessage,omitempty"`
	Failure      string            `json:"errormessage,omitempty"`
	Details      map[string]string `json:"details,omitempty"`
	Parameters   []actionParameter `json:"parameters,omitempty"`
}

func (a *customAction) reply() customActionReply {
	return customActionReply{
		a.Identity(), a.DisplayText, a.extension.ID, "VirtualMachine", a.enabled, a.timeout, a.roleTypes, a.success, a.failure, a.details, a.parameters,
	}
}

func (a *customAction) allows(caller *cloud.Account) bool {
	return caller.Admin || slices.Contains(a.roleTypes, caller.Role.Type)
}

func listCustomActions(r *cloud.Request) (cloud.Body, error) {
	return cloud.Listing[*customAction, customActionReply]{
		Key: "extensioncustomaction", Rows: cloud.NewestFirst(customActions.All(r)), Reply: (*customAction).reply,
		Keep:   func(a *customAction) bool { return a.allows(r.Caller) },
		Fields: cloud.Fields[*customAction]{"extensionid": func(a *customAction) string { return a.extension.ID }},
	}.Answer(r)
}

// formats holds those that each type of parameter can have.
var formats = map[string][]string{
	"STRING": {"NONE", "UUID", "EMAIL", "PASSWORD", "URL"}, "NUMBER": {"NONE", "DECIMAL"}, "BOOLEAN": {"NONE"}, "DATE": {"NONE"},
}

func parseParameter(fields map[string]string) (actionParameter, error) {
	p := actionParameter{Name: fields["name"], Type: strings.ToUpper(fields["type"]), Required: strings.EqualFold(fields["required"], "true")}
	if p.Format = cloud.OneOf(cmp.Or(fields["validationformat"], "NONE"), formats[p.Type]...); p.Name == "" || p.Format == "" {
		return p, cloud.Invalid("Invalid name, type or validation format specified for parameter: %s", p.Name)
	}
	for _, option := range cloud.SplitList(fields["valueoptions"]) {
		option = strings.TrimSpace(option)
		whole, notWhole := strconv.ParseInt(option, 10, 32)
		fraction, notNumber := strconv.ParseFloat(option, 32)
		switch {
		case p.Type == "STRING":
			p.Options = append(p.Options, cloud.Encode(option))
		case p.Format == "DECIMAL" && notNumber == nil:
			p.Options = append(p.Options, cloud.Encode(float32(fraction)))
		case p.Type == "NUMBER" && notWhole == nil:
			p.Options = append(p.Options, cloud.Encode(whole))
		default:
			return p, cloud.Invalid("Invalid value options for parameter: %s", p.Name)
		}
	}
	return p, nil
}

// edit changes nothing if it refuses.
func (a *customAction) edit(r *cloud.Request) error {
	var parameters []actionParameter
	for _, fields := range r.Entries("parameters") {
		parameter, err := parseParameter(fields)
		if err != nil {
			return err
		}
		parameters = append(parameters, parameter)
	}
	roleTypes := r.List("allowedroletypes")
	if slices.ContainsFunc(roleTypes, func(kind string) bool {
		return !slices.Contains([]string{"Admin", "ResourceAdmin", "DomainAdmin", "User"}, kind)
	}) {
		return cloud.Invalid("Invalid role specified - %s", r.Text("allowedroletypes"))
	}
	if len(roleTypes) > 0 {
		a.roleTypes = roleTypes
	}
	if r.Flag("cleanupparameters") {
		a.parameters = nil
	} else if parameters != nil {
		a.parameters = parameters
	}
	a.DisplayText, a.timeout = cmp.Or(r.Text("description"), a.DisplayText), r.IntegerOr("timeout", a.timeout)
	r.SetFlag("enabled", &a.enabled)
	r.SetText("successmessage", &a.success)
	r.SetText("errormessage", &a.failure)
	setDetails(r, &a.details)
	return nil
}

func addCustomAction(r *cloud.Request) (cloud.Body, error) {
	a := &customAction{Record: cloud.Record{Name: r.Text("name")}, extension: cloud.Arg[*extension](r, "extensionid"), timeout: 3}
	switch {
	case !actionName.MatchString(a.Name):
		return nil, cloud.Invalid("Invalid action name: %s", a.Name)
	case customActions.Any(r, func(o *customAction) bool { return o.extension == a.extension && strings.EqualFold(o.Name, a.Name) }):
		return nil, cloud.Uncaught("Action by name already exists")
	}
	if err := a.edit(r); err != nil {
		return nil, err
	}
	if !slices.Contains(a.roleTypes, "Admin") {
		a.roleTypes = append(a.roleTypes, "Admin")
	}
	return cloud.Wrap("extensioncustomaction", customActions.Insert(r, a).reply())
}

func updateCustomAction(r *cloud.Request) (cloud.Body, error) {
	a := cloud.Arg[*customAction](r, "id")
	if a.Removed {
		return nil, cloud.Uncaught("Action not found")
	}
	if err := a.edit(r); err != nil {
		return nil, err
	}
	return cloud.Wrap("extensioncustomaction", a.reply())
}

func deleteCustomAction(r *cloud.Request) (cloud.Body, error) {
	a := cloud.Arg[*customAction](r, "id")
	if a == nil {
		return nil, cloud.Invalid("Unable to find the custom action with the specified id")
	}
	customActions.Remove(r, a)
	return cloud.Success()
}

// runCustomAction always refuses, since the simulator has no instance that an extension drives. The server has the same words for every reason.
func runCustomAction(r *cloud.Request) (cloud.Body, error) {
	const refusal = "Internal error running action"
	a := cloud.Arg[*customAction](r, "customactionid")
	target, found := cloud.Lookup[cloud.Object](r.Cloud, r.Text("resourceid"))
	if a.allows(r.Caller) && a.enabled && (a.extension.state != enabled || !found || target.Row().Kind.Name != "vm") {
		return nil, cloud.Uncaught(refusal)
	}
	return nil, cloud.Invalid(refusal)
}
