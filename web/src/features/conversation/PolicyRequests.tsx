import { useList } from "@/api/hooks";
import { Request } from "@/ui/Request";

/** What a run has asked people to do to policies. No run waits for these, so they are not in its space's log. */
export function PolicyRequests({ runId, spaceId }: { runId: string; spaceId: string }) {
  const requests = useList("approval.list", { kind: "policy", space_id: spaceId }).data ?? [];
  return requests
    .filter((it) => it.run_id === runId)
    .toReversed()
    .map((request) => (
      <div key={request.id} className="run-request">
        <Request id={request.id} matter={request} settled={request.status === "pending" ? undefined : request} />
      </div>
    ));
}
