package cloud

import (
	"slices"
	"time"
)

// chore is work that the server does on its own, for which no job is listed.
type chore struct {
	due time.Time
	run func()
}

// AfterBoot runs a function once an instance would have started, which is at once if that takes no time.
func (c *Cloud) AfterBoot(run func()) {
	if c.jobs.vmTime == 0 {
		run()
		return
	}
	c.jobs.chores = append(c.jobs.chores, chore{time.Now().Add(c.jobs.vmTime), run})
}

func (b *jobBoard) runChores(now time.Time) {
	isDue := func(each chore) bool { return !each.due.After(now) }
	due := Where(b.chores, isDue)
	b.chores = slices.DeleteFunc(slices.Clone(b.chores), isDue)
	for _, each := range due {
		each.run()
	}
}

// finishChores also runs those that a chore adds.
func (b *jobBoard) finishChores() {
	for len(b.chores) > 0 {
		b.runChores(b.chores[0].due)
	}
}
