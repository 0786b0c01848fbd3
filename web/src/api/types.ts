/** Short names for the types that are generated from the gateway's OpenAPI document. */

import type { components, operations } from "./schema";

export type Schemas = components["schemas"];

export type Agent = Schemas["Agent"];
export type Amendment = Schemas["Amendment"];
export type Answer = Schemas["Answer"];
export type Approval = Schemas["Approval"];
export type Attachment = Schemas["Attachment"];
export type AuditEntry = Schemas["AuditEntry"];
export type Branch = Schemas["Branch"];
export type Channel = Schemas["Channel"];
export type Domain = Schemas["Domain"];
export type Estimate = Schemas["Estimate"];
export type Evidence = Schemas["Evidence"];
export type Fact = Schemas["Fact"];
export type Forge = Schemas["Forge"];
export type Frame = Schemas["Frame"];
export type Guardrail = Schemas["Guardrail"];
export type Logged = Schemas["Logged"];
export type McpServer = Schemas["McpServer"];
export type McpTool = Schemas["McpTool"];
export type Mode = Schemas["Mode"];
export type NodeState = Schemas["NodeState"];
export type Person = Schemas["Person"];
export type Pipeline = Schemas["Pipeline"];
export type PipelineRun = Schemas["PipelineRun"];
export type Plan = Schemas["Plan"];
export type PlanNode = Schemas["PlanNode"];
export type Policy = Schemas["Policy"];
export type Principal = Schemas["Principal"];
export type Question = Schemas["Question"];
export type Repo = Schemas["Repo"];
export type Settings = Required<Schemas["Settings"]>;
export type Space = Schemas["Space"];
export type Todo = Schemas["Todo"];
export type Trigger = Schemas["Trigger"];
export type Workspace = Schemas["Workspace"];

export type EventOf<Type extends Logged["type"]> = Extract<Logged, { type: Type }>;

type Json<Body> = { content: { "application/json": Body } };
type Where<Shape> = { [Name in keyof operations]: operations[Name] extends Shape ? Name : never }[keyof operations];

/** What is called with JSON at its own name. A webhook has an address of its own. */
export type Operation = Exclude<Where<{ requestBody: Json<unknown> }>, `${string}.webhook`>;
export type WorkspaceOperation = Operation & Where<{ parameters: { path: { workspace_id: string } } }>;
export type ServerOperation = Exclude<Operation, WorkspaceOperation>;
export type ListOperation = Operation & Where<{ responses: { 200: Json<{ items: unknown[]; next?: unknown }> } }>;

export type Body<Name extends Operation> = operations[Name] extends { requestBody: Json<infer It> } ? It : never;
export type Reply<Name extends Operation> = operations[Name] extends { responses: { 200: Json<infer It> } }
  ? It
  : never;
export type Item<Name extends ListOperation> = Reply<Name> extends { items: (infer It)[] } ? It : never;
