package simulator

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"testing"
)

// fixture is a server with names for the IDs in it. Commands are written as one line,
// "command name=value ...", in which $name stands for an ID and _ in a value for a space.
type fixture struct {
	*Server
	t   testing.TB
	ids map[string]string
}

const (
	deploy     = "deployVirtualMachine zoneid=$zone templateid=$template serviceofferingid=$small "
	newNetwork = "createNetwork name=net zoneid=$zone networkofferingid=$isolated "
)

func start(t testing.TB, options Options) *fixture {
	t.Helper()
	server, err := Start(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Close)
	f := &fixture{server, t, map[string]string{}}
	aliases := map[string]string{
		Zone: "zone", SecurityGroupZone: "sgzone", Project: "project", Template: "template", PasswordTemplate: "passworded",
		ScalableTemplate: "scalable", OSType: "os", SmallOffering: "small", MediumOffering: "medium", CustomOffering: "custom",
		SmallDisk: "smalldisk", CustomDisk: "customdisk", IsolatedNetworkOffering: "isolated", TierNetworkOffering: "tier",
		VPCOffering: "vpcoffering", AllowACL: "allow", ThirdHost: "host",
	}
	for o := range server.cloud.Objects() {
		if alias, ok := aliases[o.Row().Name]; ok {
			f.ids[alias] = o.Row().ID
		}
	}
	return f
}

func (f *fixture) expand(text string) string {
	parts := strings.Split(strings.ReplaceAll(text, "_", " "), "$")
	for i, part := range parts[1:] {
		rest := strings.TrimLeft(part, "abcdefghijklmnopqrstuvwxyz")
		id, ok := f.ids[strings.TrimSuffix(part, rest)]
		if !ok {
			f.t.Fatalf("no ID is named in $%s", part)
		}
		parts[i+1] = id + rest
	}
	return strings.Join(parts, "")
}

func (f *fixture) parse(line string) (command string, params []string) {
	words := strings.Fields(line)
	for _, word := range words[1:] {
		name, value, _ := strings.Cut(word, "=")
		params = append(params, name, f.expand(value))
	}
	return words[0], params
}

// step is one command and what its reply or its error must hold.
type step struct {
	as        Role // default Admin
	do        string
	save      string // names the first ID in the reply
	fails     string // a part of the error, which starts with its code
	has, lack string
}

func (f *fixture) run(steps ...step) (last string) {
	f.t.Helper()
	for _, s := range steps {
		command, params := f.parse(s.do)
		reply, err := f.Do(cmp.Or(s.as, Admin), command, params...)
		if (err != nil) != (s.fails != "") || err != nil && !strings.Contains(err.Error(), s.fails) {
			f.t.Fatalf("%s: got the error %v, want %q", s.do, err, s.fails)
		}
		last = string(reply)
		if !strings.Contains(last, f.expand(s.has)) || s.lack != "" && strings.Contains(last, f.expand(s.lack)) {
			f.t.Fatalf("%s: want %q and not %q in %s", s.do, s.has, s.lack, last)
		}
		if s.save != "" {
			f.ids[s.save] = field(f.t, last, "id")
		}
	}
	return last
}

// field returns the first string of that name in a reply.
func field(t testing.TB, reply, name string) string {
	t.Helper()
	_, rest, _ := strings.Cut(reply, `"`+name+`":`)
	var value string
	if err := json.NewDecoder(strings.NewReader(rest)).Decode(&value); err != nil {
		t.Fatalf("no %s in %s", name, reply)
	}
	return value
}

// runScenarios gives each scenario a server with a running instance $vm in the network $net.
func runScenarios(t *testing.T, common []step, scenarios map[string][]step) {
	t.Helper()
	base := []step{{do: newNetwork, save: "net"}, {do: deploy + "networkids=$net name=web", save: "vm"}}
	for name, steps := range scenarios {
		t.Run(name, func(t *testing.T) { start(t, Options{}).run(slices.Concat(base, common, steps)...) })
	}
}
