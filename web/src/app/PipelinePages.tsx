import { Route, Switch } from "wouter";
import { NewPipeline, SavedPipeline } from "@/features/pipelines/Editor";
import { Pipelines } from "@/features/pipelines/Pipelines";
import { RunView } from "@/features/pipelines/RunView";
import { NotFound } from "./Boundary";

export function PipelinePages() {
  return (
    <Switch>
      <Route path="/pipelines" component={Pipelines} />
      <Route path="/pipelines/new" component={NewPipeline} />
      <Route path="/pipelines/runs/:id">{({ id }) => <RunView key={id} runId={id} />}</Route>
      <Route path="/pipelines/:id">{({ id }) => <SavedPipeline key={id} pipelineId={id} />}</Route>
      <Route component={NotFound} />
    </Switch>
  );
}
