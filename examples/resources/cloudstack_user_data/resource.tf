resource "cloudstack_user_data" "web" {
  name   = "web"
  params = ["site"]

  # Each instance gives its own value for the parameter, in userdata_details.
  userdata = base64encode(<<-EOT
    ## template: jinja
    #cloud-config
    packages: [nginx]
    write_files:
      - path: /etc/site
        content: "{{ ds.meta_data.site }}"
  EOT
  )
}
