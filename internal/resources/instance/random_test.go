package instance_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/storage"
)

// wish is a valid configuration, which random edits change.
type wish struct {
	arguments map[string]string
	rootSize  int
	networks  []string
	disks     []wishedDisk
	public    bool
	serial    int
}

type wishedDisk struct {
	name string
	size int
}

func (w *wish) config() string {
	lines := []string{fmt.Sprint("root_disk_size = ", w.rootSize), fmt.Sprint("associate_public_ip_address = ", w.public)}
	for name, value := range w.arguments {
		lines = append(lines, name+" = "+value)
	}
	for _, network := range w.networks {
		lines = append(lines, nic(network))
	}
	for _, d := range w.disks {
		lines = append(lines, disk(d.name, `disk_offering = "Custom"`, fmt.Sprint("size = ", d.size)))
	}
	return back + admin + config(lines...)
}

var choices = [][]string{
	{"name", `"web"`, `"other"`},
	{"display_name", `"One"`, `"Two ~ *"`, "null"},
	{"service_offering", `"Small Instance"`, `"Medium Instance"`, `"HA Instance"`},
	{"power_state", `"running"`, `"stopped"`, "null"},
	{"user_data", `"#!/bin/one"`, `base64encode("#!/bin/one")`, `base64gzip("#!/bin/two")`, `"test"`, "null"},
	{"tags", `{ a = "1" }`, `{ a = "2", b = "1" }`, "{}", "null"},
	{"volume_tags", `{ a = "1" }`, `{ b = "2" }`, "null"},
	{"details", `{ keyboard = "uk" }`, `{ keyboard = "us", x = "1" }`, "null"},
	{"uefi", "true", "false"},
	{"start_vm", "true", "false"},
}

// edit changes one thing.
func (w *wish) edit(random *rand.Rand) {
	switch random.IntN(12) {
	case 0:
		w.rootSize += []int{1, 2, 3, -1}[random.IntN(4)]
	case 1:
		w.public = !w.public
	case 2, 3:
		if name := []string{"front", "back", "admin"}[random.IntN(3)]; !slices.Contains(w.networks, name) {
			w.networks = append(w.networks, name)
		} else if len(w.networks) > 1 {
			w.networks = slices.DeleteFunc(w.networks, func(other string) bool { return other == name })
		}
	case 4:
		random.Shuffle(len(w.networks), func(i, j int) { w.networks[i], w.networks[j] = w.networks[j], w.networks[i] })
		random.Shuffle(len(w.disks), func(i, j int) { w.disks[i], w.disks[j] = w.disks[j], w.disks[i] })
	case 5, 6:
		if at := random.IntN(4); at >= len(w.disks) {
			w.serial++
			w.disks = append(w.disks, wishedDisk{fmt.Sprint("d", w.serial), 1 + random.IntN(3)})
		} else if random.IntN(2) == 0 {
			w.disks = slices.Delete(w.disks, at, at+1)
		} else {
			w.disks[at].size++
		}
	default:
		choice := choices[random.IntN(len(choices))]
		w.arguments[choice[0]] = choice[1+random.IntN(len(choice)-1)]
	}
}

func TestRandomEdits(t *testing.T) {
	t.Parallel()
	for seed := range uint64(3) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			cloud, random := resizing(t, simulated(t).NeedsUEFI()), rand.New(rand.NewPCG(seed, 0))
			want := &wish{arguments: map[string]string{}, rootSize: 20, networks: []string{"front"}}
			cloud.ServeInProcess()
			w := cloud.Workspace()
			w.Configure(want.config()).Apply()
			for range 10 {
				id, volumes, rootSize, networks := held(cloud).Id, dataVolumes(cloud), want.rootSize, slices.Clone(want.networks)
				for range 4 {
					want.edit(random)
				}
				t.Log(want.config())
				w.Configure(want.config()).Apply()
				w.PlansEmpty()

				// Of these edits, the docs name two that replace: a smaller root disk, and a default network that is new to the instance.
				replaces := want.rootSize < rootSize || !slices.Contains(networks, want.networks[0])
				acctest.Equal(cloud, "replaced", held(cloud).Id != id, replaces)
				for name, before := range volumes {
					if !replaces && !slices.ContainsFunc(want.disks, func(d wishedDisk) bool { return d.name == name }) {
						acctest.Equal(cloud, "the instance of the kept "+name, dataVolumes(cloud)[name].Virtualmachineid, "")
						cloud.Do("deleteVolume", "id", before.Id)
					}
				}
				acctest.Equal(cloud, "volumes", len(acctest.List[api.Named](cloud, "listVolumes")), len(want.disks)+1)
				acctest.Equal(cloud, "addresses", len(mappedAddresses(cloud)), map[bool]int{true: 1}[want.public])
				wiring(cloud, append([]string{want.networks[0] + "*"}, want.networks[1:]...)...)()
				for _, d := range want.disks {
					now := dataVolumes(cloud)[d.name]
					acctest.Equal(cloud, "size of "+d.name, storage.GiB(&now), int64(d.size))
					if before, existed := volumes[d.name]; existed && !replaces {
						acctest.Equal(cloud, "volume of "+d.name, now.Id, before.Id)
					}
				}
			}
			w.Configure(front + back + admin).Apply()
			acctest.Equal(cloud, "volumes and addresses left", len(acctest.List[api.Named](cloud, "listVolumes"))+len(mappedAddresses(cloud)), 0)
		})
	}
}
