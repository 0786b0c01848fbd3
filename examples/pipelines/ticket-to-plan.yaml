# When a ticket arrives, an agent plans it, and the plan is left for a person to approve.
#
#   naqsha pipeline apply examples/pipelines/ticket-to-plan.yaml
#   naqsha pipeline run ticket-to-plan --input repo=shop --input title="Slow search" --input-file ticket=ticket.md
name: ticket-to-plan
nodes:
  - key: space
    type: messaging.createSpace
    config:
      agentId: Engineer
      title: "{{input.title}}"
      repoIds: ["{{input.repo}}"]
      extras:
        mode: plan

  - key: plan
    type: promptAgent
    dependsOn: [space]
    config:
      agentId: Engineer
      spaceId: "{{space.space_id}}"
      prompt: |
        Plan the work that this ticket asks for. Give each step a check.

        # {{input.title}}

        {{input.ticket}}
