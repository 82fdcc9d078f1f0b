data "cloudstack_templates" "own" {
  template_filter = "self"

  filter {
    name  = "is_ready"
    value = "true"
  }
}

output "names" {
  value = data.cloudstack_templates.own.templates[*].name
}
