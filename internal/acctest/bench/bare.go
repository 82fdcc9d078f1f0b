package main

import (
	"encoding/json"
	"fmt"
	"log"
	"slices"
	"time"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"golang.org/x/sync/errgroup"
)

// cliParallelism is how many resources the CLI works on at a time.
const cliParallelism = 10

// bareClient makes plain API calls with the SDK, and shares no code with the provider.
type bareClient struct{ custom *cloudstack.CustomService }

func (c *cloud) bare() bareClient {
	custom, _ := cloudstack.NewClient(c.URL(), c.keys.APIKey, c.keys.SecretKey, true).Custom.(*cloudstack.CustomService)
	return bareClient{custom}
}

func (b bareClient) send(command string, params ...string) (reply json.RawMessage) {
	p := &cloudstack.CustomServiceParams{}
	for pair := range slices.Chunk(params, 2) {
		p.SetParam(pair[0], pair[1])
	}
	if err := b.custom.CustomRequest(command, p, &reply); err != nil {
		log.Fatalf("%s: %v", command, err)
	}
	return reply
}

// call returns a command's reply or its job's result. It polls often enough to be late by a fifth at most.
func (b bareClient) call(command string, params ...string) json.RawMessage {
	reply := b.send(command, params...)
	var job struct {
		JobID     string
		JobStatus int
		JobResult json.RawMessage
	}
	if check(json.Unmarshal(reply, &job)); job.JobID == "" {
		return reply
	}
	for started := time.Now(); job.JobStatus == 0; {
		time.Sleep(max(20*time.Millisecond, time.Since(started)/5))
		check(json.Unmarshal(b.send("queryAsyncJobResult", "jobid", job.JobID), &job))
	}
	if job.JobStatus != 1 {
		log.Fatalf("%s: %s", command, job.JobResult)
	}
	return job.JobResult
}

// sideBySide does some work for each of so many objects.
func sideBySide(count, parallelism int, work func(i int)) {
	var group errgroup.Group
	group.SetLimit(parallelism)
	for i := range count {
		group.Go(func() error {
			work(i)
			return nil
		})
	}
	check(group.Wait())
}

// timeBare is sideBySide, measured.
func (c *cloud) timeBare(name string, count int, inTurn bool, work func(i int)) measurement {
	parallelism := cliParallelism
	if inTurn {
		parallelism = 1
	}
	c.ResetCalls()
	started := time.Now()
	sideBySide(count, parallelism, work)
	m := measurement{seconds: time.Since(started).Seconds(), calls: float64(len(c.Calls()))}
	fmt.Printf("%-44s %-7s %7.1f s %7.0f\n", name, "bare", m.seconds, m.calls)
	return m
}
