data "cloudstack_autoscale_policy" "grow" {
  name = "grow"
}
