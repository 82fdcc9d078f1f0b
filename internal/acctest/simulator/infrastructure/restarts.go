package infrastructure

import "terraform-provider-cloudstack/internal/acctest/simulator/cloud"

// RestartPart has the commands that restart a system VM or a host's connection, and leave both as they were.
func RestartPart() cloud.Part {
	return cloud.Part{Commands: []cloud.Command{
		{
			Name: "rebootSystemVm", Admin: true, Class: "systemvm.RebootSystemVmCmd", Subject: "id", Params: "id:systemvm! forced:bool@4.16.0",
			Run: func(r *cloud.Request) (cloud.Body, error) {
				return cloud.Wrap("systemvm", cloud.Arg[*systemVM](r, "id").Identity())
			},
		},
		{
			Name: "reconnectHost", Admin: true, Class: "host.ReconnectHostCmd", Subject: "id", Params: "id:host!",
			Run: func(r *cloud.Request) (cloud.Body, error) {
				return cloud.Wrap("host", describeHost(r.Cloud, cloud.Arg[*Host](r, "id")))
			},
		},
	}}
}
