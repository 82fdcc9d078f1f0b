variable "token" {
  type      = string
  sensitive = true
}

resource "cloudstack_extension" "lab" {
  name        = "lab"
  description = "Runs instances on the lab's machines"
  path        = "driver.py"

  details = {
    token = var.token
  }
}

# Install the program here on each management server.
output "program" {
  value = cloudstack_extension.lab.full_path
}
