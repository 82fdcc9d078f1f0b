package offering

import (
	"cmp"
	"math"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

// Size is an instance's CPU count, CPU speed in MHz and memory in MB.
type Size struct{ CPUs, Speed, Memory int }

// The details that hold a custom size.
const (
	DetailCPUs   = "cpuNumber"
	DetailSpeed  = "cpuSpeed"
	DetailMemory = "memory"
)

const minMemoryMB = 32

// SizeWith completes an offering's size from details, which must fill exactly what it leaves open.
func (o *Service) SizeWith(details map[string]string) (Size, error) {
	chosen := o.Size
	for _, part := range []struct {
		key, label  string
		value       *int
		least, most int
	}{
		{DetailCPUs, "cpu cores", &chosen.CPUs, max(o.least.CPUs, 1), o.most.CPUs},
		{DetailSpeed, "cpu speed", &chosen.Speed, 1, 0},
		{DetailMemory, "memory", &chosen.Memory, max(o.least.Memory, minMemoryMB), o.most.Memory},
	} {
		text, sent := details[part.key]
		if *part.value != 0 {
			if sent {
				return chosen, cloud.Invalid("The %s of this offering id:%s is not customizable. This is predefined in the template.", part.label, o.ID)
			}
			continue
		}
		most := cmp.Or(part.most, math.MaxInt32)
		if *part.value = cloud.Atoi(text); *part.value < part.least || *part.value > most {
			return chosen, cloud.Invalid("Invalid %s value, specify a value between %d and %d", part.label, part.least, most)
		}
	}
	return chosen, nil
}
