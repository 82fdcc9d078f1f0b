package acctest

import (
	"slices"
	"testing"
	"time"

	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/service/api"
)

func TestARemoteCloudPostsWaitsAndPages(t *testing.T) {
	SimulatorOnly(t, "it plays the live cloud")
	server := New(t, simulator.Options{
		JobTime: 50 * time.Millisecond, Settings: map[string]string{"enforce.post.requests.and.timestamps": "true", "default.page.size": "2"},
	}).As(simulator.DomainAdmin)
	cloud := Remote(t, func(name string) string { return server.Env[name] })
	Equal(cloud, "role", cloud.Role(), simulator.DomainAdmin)

	var made, listed []string
	for _, name := range []string{"a", "b ~*", "c,ü", "d", "e"} {
		made = append(made, cloud.Make("createAffinityGroup", "name", name, "type", "host anti-affinity"))
	}
	for _, group := range List[api.Named](cloud, "listAffinityGroups") {
		listed = append(listed, group.ID)
	}
	Equal(cloud, "groups", slices.Sorted(slices.Values(listed)), slices.Sorted(slices.Values(made)))
	Equal(cloud, "by name", cloud.IDOf("listAffinityGroups", "b ~*"), made[1])
	Equal(cloud, "a reply that is no list", One[api.Named](cloud, "createSSHKeyPair", "name", "key").Name, "key")

	cloud.Do("deleteAffinityGroup", "id", made[0])
	for id, want := range map[string]bool{made[0]: false, made[1]: true} {
		left, err := cloud.lists(commonListers["cloudstack_affinity_group"], id)
		Equal(cloud, "error", err, nil)
		Equal(cloud, "left", left, want)
	}
	server.Inject(simulator.Fault{JobCode: 530, JobText: "no luck"})
	if _, err := cloud.try("deleteAffinityGroup", "id", made[1]); err == nil || !Saying("no luck").MatchString(err.Error()) {
		t.Errorf("a failed job gave the error %v", err)
	}
}
