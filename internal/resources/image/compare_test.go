package image_test

import (
	"encoding/base64"
	"strings"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest/contract"
)

func TestTheSimulatorAnswersLikeTheServer(t *testing.T) {
	contract.Compare(t, "images", func(s *contract.Script) {
		// The Simulator hypervisor has every image at once.
		s.TemplateURL, s.ISOURL = strings.Replace(s.TemplateURL, "slow", "quick", 1), strings.Replace(s.ISOURL, "slow", "quick", 1)
		osType := s.Browse("listOsTypes", "description", s.OSType).ID
		userData := compareUserData(s)
		compareTemplates(s, osType, userData)
		compareISOs(s, osType)
		s.Twice("deleteUserData", "id", userData)
		s.Send("listUserData", "id", userData)
		if s.AtLeast("4.21") {
			made, _ := s.Twice("registerCniConfiguration", "name", s.Name("cni"), "cniconfig", base64.StdEncoding.EncodeToString([]byte("- a\n")))
			s.Note("the reply names it", made.ID != "")
			id := s.Send("listCniConfiguration", "name", s.Name("cni")).ID
			s.Twice("deleteCniConfiguration", "id", id)
		}
	})
}

func compareUserData(s *contract.Script) string {
	content := base64.StdEncoding.EncodeToString([]byte("#cloud-config\n"))
	made, _ := s.Twice("registerUserData", "name", s.Name("boot"), "userdata", content, "params", "a")
	s.Send("registerUserData", "name", s.Name("twin"), "userdata", content)
	s.Send("listUserData", "name", s.Name("boot"))
	return made.ID
}

func awaitImage(s *contract.Script, list, filter, id string) {
	s.Await("the image", func() bool {
		return contract.List[cloudstack.Template](s.Site, list, filter, "self", "id", id)[0].Isready
	})
}

func compareTemplates(s *contract.Script, osType, userData string) {
	id := s.Send("registerTemplate", "name", s.Name("template"), "displaytext", "Template", "url", s.TemplateURL, "format", s.TemplateFormat,
		"hypervisor", s.Hypervisor, "ostypeid", osType, "zoneid", s.ZoneID()).ID
	awaitImage(s, "listTemplates", "templatefilter", id)
	s.Send("listTemplates", "templatefilter", "self", "id", id)
	s.Twice("updateTemplate", "id", id, "displaytext", "Edited")
	s.Twice("updateTemplatePermissions", "id", id, "isextractable", "true")
	s.Send("updateTemplatePermissions", "id", id, "isfeatured", "true")
	s.Note("featured", contract.One[cloudstack.Template](s.Site, "listTemplates", "templatefilter", "self", "id", id).Isfeatured)
	s.Twice("linkUserDataToTemplate", "templateid", id, "userdataid", userData)
	s.Send("deleteUserData", "id", userData)
	s.Send("linkUserDataToTemplate", "templateid", id)
	s.Send("copyTemplate", "id", id, "sourcezoneid", s.ZoneID(), "destzoneid", s.ZoneID())
	s.Twice("deleteTemplate", "id", id)
	s.Send("listTemplates", "templatefilter", "self", "id", id)

	instance := s.Instance(s.Network(1))
	source := []string{
		"name", s.Name("copy"), "displaytext", "Copy", "ostypeid", osType,
		"volumeid", contract.One[cloudstack.Volume](s.Site, "listVolumes", "virtualmachineid", instance).Id,
	}
	s.Send("createTemplate", source...)
	s.Do("stopVirtualMachine", "id", instance)
	s.Send("deleteTemplate", "id", s.Send("createTemplate", source...).ID)
}

func compareISOs(s *contract.Script, osType string) {
	id := s.Send("registerIso", "name", s.Name("iso"), "displaytext", "ISO", "url", s.ISOURL, "ostypeid", osType, "zoneid", s.ZoneID()).ID
	awaitImage(s, "listIsos", "isofilter", id)
	s.Send("listIsos", "isofilter", "self", "id", id)
	s.Twice("updateIso", "id", id, "displaytext", "Edited")
	s.Twice("updateIsoPermissions", "id", id, "isextractable", "true")
	s.Twice("deleteIso", "id", id)
	s.Send("listIsos", "isofilter", "self", "id", id)
}
