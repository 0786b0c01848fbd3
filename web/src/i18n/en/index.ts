import { app } from "./app";
import { conversation } from "./conversation";
import { memory } from "./memory";
import { outside } from "./outside";
import { pipelines } from "./pipelines";
import { settings } from "./settings";
import { studio } from "./studio";

export const en = { ...app, ...conversation, ...memory, ...outside, ...pipelines, ...settings, ...studio };
