package image_test

import (
	"strings"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest/contract"
)

func TestSharedImagesAnswerLikeTheServer(t *testing.T) {
	contract.Compare(t, "sharing", func(s *contract.Script) {
		s.TemplateURL, s.ISOURL = strings.Replace(s.TemplateURL, "slow", "quick", 1), strings.Replace(s.ISOURL, "slow", "quick", 1)
		template, iso := templateKind.register(s.Site), isoKind.register(s.Site)
		comparePermissions(s, templateKind, template)
		s.Send("listTemplatePermissions", "id", iso)
		s.Send("updateTemplatePermissions", "id", iso, "ispublic", "false")
		compareLinks(s, templateKind, template)
		compareLinks(s, isoKind, iso)
		s.Send("copyIso", "id", iso, "sourcezoneid", s.ZoneID(), "destzoneid", s.ZoneID())
		compareTypes(s, template)

		instance := s.Instance(s.Network(1))
		extract := func(volume string) {
			s.Send("extractVolume", "id", volume, "zoneid", s.ZoneID(), "mode", "HTTP_DOWNLOAD")
		}
		root, data := contract.One[cloudstack.Volume](s.Site, "listVolumes", "virtualmachineid", instance).Id, s.Volume()
		extract(data)
		s.Do("attachVolume", "id", data, "virtualmachineid", instance)
		extract(data)
		s.Do("detachVolume", "id", data)
		extract(data)
		extract(root)
	})
}

func comparePermissions(s *contract.Script, k imageKind, id string) {
	update, account, project := "update"+k.word+"Permissions", neighbour(s.Site), ownProject(s.Site)
	count := func(label string) { s.Note(label, len(k.grantees(s.Site, id))) }
	s.Twice(update, "id", id, "op", "add", "accounts", account)
	s.Send(update, "id", id, "op", "add", "projectids", project)
	s.Send(update, "id", id, "op", "add", "accounts", s.Name("nobody"))
	s.Send(update, "id", id, "op", "add", "accounts", s.Account().Name)
	s.Send("list"+k.word+"Permissions", "id", id)
	count("listed while private")
	s.Do(update, "id", id, "ispublic", "true")
	count("listed while public")
	s.Twice(update, "id", id, "op", "remove", "accounts", account)
	s.Send(update, "id", id, "op", "remove", "accounts", s.Name("nobody"))
	s.Note("public after a removal", k.read(s.Site, id).Ispublic)
	s.Send(update, "id", id, "op", "reset")
	s.Note("public after a reset", k.read(s.Site, id).Ispublic)
	count("listed after a reset")
}

func compareLinks(s *contract.Script, k imageKind, id string) {
	s.Send("extract"+k.word, "id", id, "mode", "HTTP_DOWNLOAD")
	s.Do("update"+k.word+"Permissions", "id", id, "isextractable", "true")
	first, second := s.Twice("extract"+k.word, "id", id, "mode", "HTTP_DOWNLOAD")
	s.Note("the link is reused", string(first.Body) == string(second.Body))
}

func compareTypes(s *contract.Script, id string) {
	for _, kind := range []string{"SYSTEM", "VNF", "USER"} {
		s.Send("updateTemplate", "id", id, "templatetype", kind)
		s.Note("type", templateKind.read(s.Site, id).Templatetype)
	}
	s.Do("updateTemplate", "id", id, "details[0].a", "1", "details[0].b.C", "2")
	s.Do("updateTemplate", "id", id, "details[0].b.C", "3")
	s.Note("details after an update", templateKind.read(s.Site, id).Details)
	s.Do("updateTemplate", "id", id, "cleanupdetails", "true")
	s.Note("details after a clean-up", templateKind.read(s.Site, id).Details)
}
