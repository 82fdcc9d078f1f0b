package identity

import (
	"fmt"
	"time"
)

// erasureTimeout allows for a deletion in which the server stops and expunges one instance after another.
const erasureTimeout = time.Hour

// holdings counts what a domain, an account or a project owns.
type holdings struct{ instances, volumes, networks int64 }

func (h holdings) String() string {
	count := func(n int64, noun string) string {
		if n != 1 {
			noun += "s"
		}
		return fmt.Sprint(n, " ", noun)
	}
	return fmt.Sprintf("%s, %s and %s", count(h.instances, "instance"), count(h.volumes, "volume"), count(h.networks, "network"))
}

// owns words what an owner has, or why that is not known.
func owns[T any](owner *T, err error, count func(*T) holdings) string {
	if err != nil {
		return fmt.Sprintf("What it owns could not be counted (%v).", err)
	}
	return fmt.Sprintf("It owns %s.", count(owner))
}

const erased = " The server erases those, with its snapshots, templates, addresses and keys. None of it can be recovered."
