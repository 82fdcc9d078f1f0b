# terraform apply -invoke=action.cloudstack_system_vm_reboot.console
action "cloudstack_system_vm_reboot" "console" {
  config {
    system_vm = "v-2-VM"
  }
}
