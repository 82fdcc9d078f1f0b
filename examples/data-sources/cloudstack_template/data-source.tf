data "cloudstack_template" "ubuntu" {
  template_filter = "featured"

  # Of several matches, the newest is taken.
  filter {
    name  = "name"
    value = "^Ubuntu 24"
  }
}

output "template_id" {
  value = data.cloudstack_template.ubuntu.id
}
