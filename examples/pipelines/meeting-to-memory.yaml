# A team reads a meeting's transcript, one agent settles what was decided, and that reaches memory.
#
#   naqsha pipeline apply examples/pipelines/meeting-to-memory.yaml
#   naqsha pipeline run meeting-to-memory --input id=weekly-42 --input title=Weekly --input-file transcript=notes.txt
name: meeting-to-memory
nodes:
  - key: read
    type: team.dispatch
    config:
      teamId: Readers
      dispatchMode: allParallel
      extras:
        mode: review
      prompt: |
        List what this meeting decided. Leave out what was only discussed.

        {{input.transcript}}

  - key: settle
    type: promptAgent
    dependsOn: [read]
    config:
      agentId: Engineer
      prompt: |
        Several readers have listed one meeting's decisions. Keep those that they agree on, each as a
        sentence that stands alone. Answer with a JSON array of texts and nothing else.

        {{read.outputs}}

  - key: record
    type: meeting.addDecisions
    dependsOn: [settle]
    config:
      meetingId: "{{input.id}}"
      title: "{{input.title}}"
      decisions: "{{settle.message}}"
