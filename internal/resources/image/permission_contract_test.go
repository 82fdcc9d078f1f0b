package image_test

import (
	"strings"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/contract"
)

// imageKind holds what the tests of templates and of ISOs differ in.
type imageKind struct {
	// word is the kind as its commands spell it.
	word   string
	source func(*contract.Site) []string
}

var (
	templateKind = imageKind{"Template", func(s *contract.Site) []string {
		return []string{"url", s.TemplateURL, "format", s.TemplateFormat, "hypervisor", s.Hypervisor}
	}}
	isoKind = imageKind{"Iso", func(s *contract.Site) []string { return []string{"url", s.ISOURL} }}
)

// register makes an image of the caller's, and waits for it.
func (k imageKind) register(s *contract.Site) string {
	name, osType := s.ParentName(), contract.One[cloudstack.OsType](s, "listOsTypes", "description", s.OSType).Id
	id := s.Parent("register"+k.word, "delete"+k.word, append(k.source(s), "name", name, "displaytext", name, "zoneid", s.ZoneID(), "ostypeid", osType)...)
	s.Await("the image", func() bool { return k.read(s, id).Isready })
	return id
}

func (k imageKind) read(s *contract.Site, id string) cloudstack.Template {
	return contract.One[cloudstack.Template](s, "list"+k.word+"s", strings.ToLower(k.word)+"filter", "self", "id", id)
}

// grantees returns the names of accounts and the IDs of projects. Those of a private image include its owner.
func (k imageKind) grantees(s *contract.Site, id string) []string {
	listed := acctest.Rows[cloudstack.TemplatePermission](s.Do("list"+k.word+"Permissions", "id", id))[0]
	return append(listed.Account, listed.Projectids...)
}

// neighbour makes another account in the caller's domain, which the caller may not be allowed to.
func neighbour(s *contract.Site) string {
	name := s.ParentName()
	s.ParentByRoot("createAccount", "deleteAccount", "username", name, "password", "Pass-1234", "email", "a@example.com",
		"firstname", "A", "lastname", "B", "accounttype", "0", "domainid", s.Account().Domainid)
	return name
}

func ownProject(s *contract.Site) string {
	name, owner := s.ParentName(), s.Account()
	return s.ParentByRoot("createProject", "deleteProject", "name", name, "displaytext", name, "account", owner.Name, "domainid", owner.Domainid)
}

func (k imageKind) permissionSpec(s *contract.Site) contract.Spec[string] {
	first, second := neighbour(s), neighbour(s)
	id, argument, owner := k.register(s), strings.ToLower(k.word)+"_id", s.Account().Name
	return contract.Spec[string]{
		Find: func() map[string]string {
			found := map[string]string{}
			for _, grantee := range k.grantees(s, id) {
				found[id+":"+grantee] = grantee
			}
			delete(found, id+":"+owner)
			return found
		},
		Facts:  func(grantee string) []string { return []string{grantee} },
		Config: contract.Args(argument, id),
		Create: contract.Stage{Config: contract.Args("account", first), Facts: []string{first}, Alike: contract.Args("account", strings.ToUpper(first))},
		Edit:   contract.Stage{Config: contract.Args("account", second), Plans: contract.Replace, Facts: []string{second}},
		Delete: func(grantee string) {
			s.Do("update"+k.word+"Permissions", "id", id, "op", "remove", "accounts", grantee)
		},
		Samples: contract.Samples{
			argument:     contract.Another(id, func() string { return k.register(s) }),
			"account":    contract.Texts(first, second),
			"project_id": contract.Two(func() string { return ownProject(s) }).Beside("account = null"),
		},
	}
}

var permissionTerms = []contract.Option{
	contract.Without(contract.Project, "only an administrator can share a project's image"),
	contract.Without(contract.Drift, "a permission has no settings"),
	contract.Without(contract.SecondWriter, "letting this account use this image is the same permission, whoever asks"),
}

func TestTemplatePermissionContract(t *testing.T) {
	contract.Run(t, "cloudstack_template_permission", templateKind.permissionSpec, permissionTerms...)
}
