# With only the schedule's ID, the provider searches all your instances for it.
terraform import 'cloudstack_instance_schedule.office_hours["start"]' 6f3ee798-d417-4e7a-92bc-95ad41cf1244

# virtual_machine_id/id takes one call.
terraform import 'cloudstack_instance_schedule.office_hours["start"]' 0b9c5d52-7a41-4c0e-8f3b-2d6e1a9c4f70/6f3ee798-d417-4e7a-92bc-95ad41cf1244
