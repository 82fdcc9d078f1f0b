data "cloudstack_custom_action" "checkpoint" {
  name = "checkpoint"
}
