package instance

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/values"
)

// testDisk reads "name:GiB", where the name may be empty.
func testDisk(text string) diskModel {
	name, size, _ := strings.Cut(text, ":")
	gib, _ := strconv.ParseInt(size, 10, 64)
	return diskModel{Name: stringOrNull(name), Size: types.Int64Value(gib), Offering: types.StringValue("Custom")}
}

func TestPairDisks(t *testing.T) {
	for _, each := range []struct {
		have, want string
		// pairs is nil where erasing would take a guess.
		pairs []int
	}{
		{"a:1 b:2", "b:2 a:5", []int{1, 0}},
		{"a:1 b:2", "b:2 c:3", []int{1, -1}},
		{"a:1 b:2", "c:1 b:2", []int{0, 1}},
		{":1 :2", "a:1 b:2", []int{0, 1}},
		{":1 :2 :3", ":2 :3 :4", []int{0, 1, 2}},
		{":1 :2", ":2 :1", []int{1, 0}},
		{":10 :20", ":20", []int{1}},
		{":10 :20", ":15", []int{0}},
		{":10 b:10", ":10", []int{0}},
		{":10 :20", "", []int{}},
		{":10 :20", ":30", nil},
		{":10 :10", ":10", nil},
		{":10 :20", "a:20", nil},
		{"a:10 b:20", "c:30", nil},
	} {
		var disks []knownDisk
		for i, text := range strings.Fields(each.have) {
			disk := knownDisk{diskModel: testDisk(text), declared: keysOf(testDisk(text)), position: i}
			disk.VolumeID, disk.Delete, disk.Name = types.StringValue(fmt.Sprint("id", i)), yes, values.Coalesce(disk.Name, types.StringValue(fmt.Sprint("web-", i)))
			disks = append(disks, disk)
		}
		var blocks []diskModel
		for text := range strings.FieldsSeq(each.want) {
			blocks = append(blocks, testDisk(text))
		}
		pairs := pairDisks(blocks, disks)
		if guessed := guessedRemoval(blocks, disks, pairs) != nil; guessed != (each.pairs == nil) || !guessed && !slices.Equal(pairs, each.pairs) {
			t.Errorf("from %q to %q: pairs %v, guessed %t; want %v", each.have, each.want, pairs, guessed, each.pairs)
		}
	}
}
